//! What a puzzle's moves, constraints and goals mean.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::Abrupt;
use super::{Evaluator, Fault, Interrupt, Obstacle, Problem, Rejection, Seen, Store};
use crate::lang::model::{
    Cell, Expr, Instance, MAX_ELEMENTS, Move, Pattern, Program, State, Value, VariableId,
};

pub struct Interpreter<'a> {
    instance: &'a Instance,
    program: &'a Program,
    evaluator: Evaluator<'a>,
    arguments: Vec<Value>,
    /// For each move and parameter, the last list of arguments, and that without its repeats.
    choices: FxHashMap<(usize, usize), [Value; 2]>,
}

/// One move tried with one choice of arguments.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// A place in `Program::moves`.
    pub move_index: usize,
    /// They stop short where a parameter's collection could not be worked out.
    pub arguments: Vec<Value>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Legal(Successor),
    Illegal(Rejection),
    Failed(Fault),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    pub state: State,
    pub cost: u64,
}

/// An attempt, while the interpreter still holds its parts.
pub struct AttemptView<'v> {
    pub move_index: usize,
    pub arguments: &'v [Value],
    /// That of a legal move.
    pub cost: Result<u64, Abrupt>,
    /// Where a legal move leads.
    pub state: &'v [Value],
}

impl Outcome {
    fn of(cost: Result<u64, Abrupt>, state: &[Value]) -> Self {
        match cost {
            Ok(cost) => Self::Legal(Successor {
                state: state.to_vec(),
                cost,
            }),
            Err(Abrupt::Illegal(rejection)) => Self::Illegal(rejection),
            Err(Abrupt::Fault(fault)) => Self::Failed(fault),
        }
    }
}

/// An attempt made again, with what only people need.
#[derive(Clone, Debug)]
pub struct Described {
    pub label: Result<String, Fault>,
    pub outcome: Outcome,
}

impl<'a> Interpreter<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            program: &instance.program,
            evaluator: Evaluator::of(instance),
            arguments: Vec::new(),
            choices: FxHashMap::default(),
        }
    }

    #[must_use]
    pub fn with_interrupt(mut self, interrupt: Interrupt<'a>) -> Self {
        self.evaluator = self.evaluator.with_interrupt(interrupt);
        self
    }

    /// The work done so far, in rounds of a loop. It does not depend on the machine.
    pub fn work(&self) -> u64 {
        self.evaluator.fuel.rounds()
    }

    /// Tries every move with every choice of arguments, in move order, until `visit` breaks.
    pub fn attempts<T>(
        &mut self,
        state: &[Value],
        mut visit: impl FnMut(Attempt) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit_attempts(state, |view| {
            visit(Attempt {
                move_index: view.move_index,
                arguments: view.arguments.to_vec(),
                outcome: Outcome::of(view.cost, view.state),
            })
        })
    }

    /// Like `attempts`, with nothing copied for `visit`.
    pub fn visit_attempts<T>(
        &mut self,
        state: &[Value],
        visit: impl FnMut(AttemptView) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit_attempts_of(0..self.program.moves.len(), state, visit)
    }

    pub fn visit_attempts_of<T>(
        &mut self,
        moves: impl Iterator<Item = usize>,
        state: &[Value],
        mut visit: impl FnMut(AttemptView) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.load(state);
        for move_index in moves {
            self.evaluator.fuel.restart();
            self.arguments.clear();
            self.try_arguments(state, move_index, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    pub fn describe(
        &mut self,
        state: &[Value],
        move_index: usize,
        arguments: &[Value],
    ) -> Described {
        let declared = &self.program.moves[move_index];
        self.evaluator.fuel.restart();
        self.evaluator.trace = Some(Vec::new());
        self.load(state);
        arguments.clone_into(&mut self.arguments);
        let outcome = Outcome::of(self.run_move(state, declared), &self.evaluator.state);
        self.evaluator.trace = None;
        let label = (self.evaluator.effects.label.take())
            .unwrap_or_else(|| Ok(self.default_label(move_index, arguments)));
        Described { label, outcome }
    }

    /// Like `describe`, and gives what the move stores to the state, in order.
    pub fn describe_with_stores(
        &mut self,
        state: &[Value],
        move_index: usize,
        arguments: &[Value],
    ) -> (Described, Vec<Store>) {
        self.evaluator.effects.stores = Some(Vec::new());
        let described = self.describe(state, move_index, arguments);
        (
            described,
            self.evaluator.effects.stores.take().unwrap_or_default(),
        )
    }

    /// The label that a move would have if no `require` stopped it before its `label` line.
    pub fn intended_label(
        &mut self,
        state: &[Value],
        move_index: usize,
        arguments: &[Value],
    ) -> Option<String> {
        self.evaluator.effects.lenient = true;
        let described = self.describe(state, move_index, arguments);
        self.evaluator.effects.lenient = false;
        described.label.ok()
    }

    /// `name` or `name(argument, argument)`.
    pub fn default_label(&self, move_index: usize, arguments: &[Value]) -> String {
        let declared = &self.program.moves[move_index];
        let printed: Vec<String> = std::iter::zip(arguments, &declared.parameters)
            .map(|(value, (_, source))| self.instance.printer().bare(value, source.ty.element()))
            .collect();
        match printed.as_slice() {
            [] => declared.name.clone(),
            _ => format!("{}({})", declared.name, printed.join(", ")),
        }
    }

    /// The first constraint that a state breaks, described.
    pub fn broken_constraint(&mut self, state: &[Value]) -> Result<Option<Rejection>, Fault> {
        self.evaluator.begin(state);
        if self.first_broken_constraint()?.is_none() {
            return Ok(None);
        }
        self.evaluator.trace = Some(Vec::new());
        let described = self.first_broken_constraint();
        self.evaluator.trace = None;
        described
    }

    /// For a goal state its score, which is `Objective::score` or else 0.
    /// With an objective and no goal, every state where it is defined is one.
    pub fn judge(&mut self, state: &[Value]) -> Result<Option<i64>, Fault> {
        self.evaluator.begin(state);
        for goal in &self.program.goals {
            if !self.evaluator.holds(goal)? {
                return Ok(None);
            }
        }
        let Some(objective) = &self.program.objective else {
            return Ok((!self.program.goals.is_empty()).then_some(0));
        };
        let value = self.evaluator.value(&objective.value)?;
        Ok(value.is_defined().then(|| objective.score(value.int())))
    }

    pub fn evaluate(&mut self, expr: &'a Expr, state: &[Value]) -> Result<Value, Fault> {
        self.evaluator.evaluate(expr, state)
    }

    pub fn show(&mut self, state: &[Value]) -> Result<String, Fault> {
        if let Some(show) = &self.program.show {
            self.evaluator.begin(state);
            return self.evaluator.printed(show);
        }
        let printer = self.instance.printer();
        let parts: Vec<String> = std::iter::zip(self.program.declared_variables(), state)
            .map(|(variable, value)| {
                format!("{}={}", variable.name, printer.bare(value, &variable.ty))
            })
            .collect();
        Ok(parts.join(" "))
    }

    /// What a cell looks like, where the puzzle has a `draw`.
    pub fn draw(&mut self, state: &[Value], cell: Cell) -> Option<Result<String, Fault>> {
        let draw = self.program.draw.as_ref()?;
        self.evaluator.begin(state);
        self.evaluator
            .bind(&Pattern::Local(draw.cell), Value::Cell(cell));
        Some(self.evaluator.printed(&draw.look))
    }

    /// All the attempts of one move share their fuel, so that a huge range of arguments is an error.
    fn try_arguments<T>(
        &mut self,
        state: &[Value],
        move_index: usize,
        visit: &mut impl FnMut(AttemptView) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let declared = &self.program.moves[move_index];
        let cost = match declared.parameters.get(self.arguments.len()) {
            None => self.run_move(state, declared),
            Some((_, source)) => match self.try_each(state, move_index, source, visit) {
                Ok(flow) => return flow,
                Err(fault) => Err(fault.into()),
            },
        };
        visit(AttemptView {
            move_index,
            arguments: &self.arguments,
            cost,
            state: &self.evaluator.state,
        })
    }

    /// Goes through the arguments for the next parameter.
    fn try_each<T>(
        &mut self,
        state: &[Value],
        move_index: usize,
        source: &'a Expr,
        visit: &mut impl FnMut(AttemptView) -> ControlFlow<T>,
    ) -> Result<ControlFlow<T>, Fault> {
        self.bind_arguments(state, &self.program.moves[move_index]);
        let collection = self.evaluator.value(source)?;
        if collection.len() > MAX_ELEMENTS {
            return Err(Problem::TooLarge.at(source.span));
        }
        for argument in self.choices(move_index, collection).elements().iter() {
            self.evaluator
                .fuel
                .round()
                .map_err(|it| it.at(source.span))?;
            self.arguments.push(argument);
            if let stop @ ControlFlow::Break(_) = self.try_arguments(state, move_index, visit) {
                return Ok(stop);
            }
            self.arguments.pop();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn choices(&mut self, move_index: usize, collection: Value) -> Value {
        let Value::List(list) = &collection else {
            return collection;
        };
        let last = self
            .choices
            .entry((move_index, self.arguments.len()))
            .or_default();
        if !matches!(&last[0], Value::List(known) if Arc::ptr_eq(known, list)) {
            *last = [collection.clone(), without_repeats(collection)];
        }
        last[1].clone()
    }

    fn load(&mut self, state: &[Value]) {
        self.evaluator.load(state);
        self.evaluator.effects.last_stores.clear();
        self.evaluator.effects.last_stores.resize(state.len(), None);
    }

    /// Also undoes the last attempt.
    fn bind_arguments(&mut self, state: &[Value], declared: &Move) {
        let evaluator = &mut self.evaluator;
        for (index, store) in evaluator.effects.last_stores.iter_mut().enumerate() {
            if store.take().is_some() {
                evaluator.state[index] = state[index].clone();
            }
        }
        evaluator.fuel.count_copying(state.len() as u64);
        for ((pattern, _), argument) in declared.parameters.iter().zip(&self.arguments) {
            match pattern {
                Pattern::Parts(patterns) => evaluator.bind_parts(patterns, argument),
                _ => evaluator.bind(pattern, argument.clone()),
            }
        }
    }

    /// Gives the cost, and leaves the state in the evaluator.
    fn run_move(&mut self, before: &[Value], declared: &'a Move) -> Result<u64, Abrupt> {
        self.bind_arguments(before, declared);
        self.evaluator.effects.cost = i64::from(!declared.has_cost);
        self.evaluator.effects.label = None;
        let size = before.iter().map(|it| 1 + it.len().min(MAX_ELEMENTS)).sum();
        (self.evaluator.fuel.hasten_poll(size)).map_err(|it| it.at(declared.name_span))?;
        self.evaluator.run(&declared.body)?;
        self.check_stores(before)?;
        if self.evaluator.state == before {
            return Err(Abrupt::Illegal(Obstacle::NoChange.at(declared.name_span)));
        }
        match self.first_broken_constraint()? {
            Some(rejection) => Err(Abrupt::Illegal(rejection)),
            None => Ok(self.evaluator.effects.cost as u64),
        }
    }

    /// Holds the variables that the move stored to within their domains, or else to their shapes.
    fn check_stores(&self, before: &[Value]) -> Result<(), Abrupt> {
        let mut reshaped = None;
        for (index, store) in self.evaluator.effects.last_stores.iter().enumerate() {
            let (Some(span), value) = (*store, &self.evaluator.state[index]) else {
                continue;
            };
            match &self.instance.domains[index] {
                Some(domain) if !domain.contains(value) => {
                    let mut rejection = Obstacle::Domain(VariableId(index)).at(span);
                    let (ty, value) = (self.program.variables[index].ty.clone(), value.clone());
                    rejection.values.push(Seen { span, ty, value });
                    return Err(Abrupt::Illegal(rejection));
                }
                None if !same_shape(&before[index], value) => {
                    reshaped = reshaped.or(Some((index, span)))
                }
                _ => {}
            }
        }
        reshaped.map_or(Ok(()), |(index, span)| {
            let variable = self.program.variables[index].name.clone();
            Err(Problem::ShapeChanged { variable }.at(span).into())
        })
    }

    fn first_broken_constraint(&mut self) -> Result<Option<Rejection>, Fault> {
        for (index, constraint) in self.program.constraints.iter().enumerate() {
            let evaluator = &mut self.evaluator;
            if evaluator.ever(
                &constraint.clauses,
                &constraint.condition,
                !constraint.wanted,
            )? {
                let (obstacle, because) = (Obstacle::Constraint(index), &constraint.because);
                return Ok(Some(evaluator.reject(
                    obstacle,
                    constraint.span,
                    because.as_ref(),
                )));
            }
        }
        Ok(None)
    }
}

pub fn without_repeats(collection: Value) -> Value {
    let Value::List(elements) = &collection else {
        return collection;
    };
    const FEW: usize = 8;
    let is_first = |at: usize| !elements[..at].contains(&elements[at]);
    if elements.len() <= FEW && (0..elements.len()).all(is_first) {
        return collection;
    }
    let mut met = FxHashSet::default();
    Value::list(elements.iter().filter(|&it| met.insert(it)).cloned())
}

/// Whether all the lists and maps within two values have the same lengths and keys.
fn same_shape(a: &Value, b: &Value) -> bool {
    let all_same = |a: &[Value], b: &[Value]| {
        a.len() == b.len() && std::iter::zip(a, b).all(|(a, b)| same_shape(a, b))
    };
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => all_same(a, b),
        (Value::List(a), Value::List(b)) => all_same(a, b),
        (Value::Map(a), Value::Map(b)) => {
            a.keys() == b.keys() && all_same(a.values().as_slice(), b.values().as_slice())
        }
        _ => true,
    }
}
