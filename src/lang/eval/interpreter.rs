//! What a puzzle's moves, constraints and goals mean.

use std::ops::ControlFlow;

use super::statement::Abrupt;
use super::{Evaluator, Fault, Interrupt, Obstacle, Problem, Rejection, Seen, Store};
use crate::lang::model::{
    Cell, Expr, Instance, MAX_ELEMENTS, Move, Pattern, Program, State, Value, VariableId,
};

pub struct Interpreter<'a> {
    instance: &'a Instance,
    program: &'a Program,
    evaluator: Evaluator<'a>,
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
        for move_index in 0..self.program.moves.len() {
            self.evaluator.fuel.restart();
            self.try_arguments(state, move_index, &mut Vec::new(), &mut visit)?;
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
        let outcome = self.run_move(state, declared, arguments);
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
        let parts: Vec<String> = std::iter::zip(&self.program.variables, state)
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
        arguments: &mut Vec<Value>,
        visit: &mut impl FnMut(Attempt) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let declared = &self.program.moves[move_index];
        let attempt = |arguments: &[Value], outcome| Attempt {
            move_index,
            arguments: arguments.to_vec(),
            outcome,
        };
        let Some((_, source)) = declared.parameters.get(arguments.len()) else {
            return visit(attempt(
                arguments,
                self.run_move(state, declared, arguments),
            ));
        };
        self.bind_arguments(state, declared, arguments);
        let collection = match self.evaluator.value(source) {
            Ok(collection) if collection.elements().len() > MAX_ELEMENTS => {
                let too_many = Problem::TooLarge.at(source.span);
                return visit(attempt(arguments, Outcome::Failed(too_many)));
            }
            Ok(collection) => without_repeats(collection),
            Err(fault) => return visit(attempt(arguments, Outcome::Failed(fault))),
        };
        for argument in collection.elements().iter() {
            if let Err(problem) = self.evaluator.fuel.round() {
                return visit(attempt(arguments, Outcome::Failed(problem.at(source.span))));
            }
            arguments.push(argument);
            self.try_arguments(state, move_index, arguments, visit)?;
            arguments.pop();
        }
        ControlFlow::Continue(())
    }

    fn bind_arguments(&mut self, state: &[Value], declared: &Move, arguments: &[Value]) {
        self.evaluator.load(state);
        for ((pattern, _), argument) in declared.parameters.iter().zip(arguments) {
            self.evaluator.bind(pattern, argument.clone());
        }
    }

    fn run_move(&mut self, state: &[Value], declared: &'a Move, arguments: &[Value]) -> Outcome {
        self.bind_arguments(state, declared, arguments);
        let effects = &mut self.evaluator.effects;
        effects.cost = i64::from(!declared.has_cost);
        effects.label = None;
        effects.last_stores.clear();
        effects.last_stores.resize(state.len(), None);
        let size = state
            .iter()
            .map(|it| 1 + it.items().len().min(MAX_ELEMENTS))
            .sum();
        if let Err(problem) = self.evaluator.fuel.hasten_poll(size) {
            return Outcome::Failed(problem.at(declared.name_span));
        }
        let ran = self.evaluator.run(&declared.body);
        match ran.and_then(|_| self.finish_move(state, declared)) {
            Ok(successor) => Outcome::Legal(successor),
            Err(Abrupt::Illegal(rejection)) => Outcome::Illegal(rejection),
            Err(Abrupt::Fault(fault)) => Outcome::Failed(fault),
        }
    }

    fn finish_move(&mut self, before: &[Value], declared: &Move) -> Result<Successor, Abrupt> {
        self.check_domains()?;
        self.check_shapes(before)?;
        if self.evaluator.state == before {
            return Err(Abrupt::Illegal(Obstacle::NoChange.at(declared.name_span)));
        }
        if let Some(rejection) = self.first_broken_constraint()? {
            return Err(Abrupt::Illegal(rejection));
        }
        Ok(Successor {
            state: std::mem::take(&mut self.evaluator.state),
            cost: self.evaluator.effects.cost as u64,
        })
    }

    /// The variables that the move stored to, as they are now.
    fn stored(&self) -> impl Iterator<Item = (usize, Seen)> {
        let stores = self.evaluator.effects.last_stores.iter().enumerate();
        stores.filter_map(|(index, span)| {
            let seen = Seen {
                span: (*span)?,
                ty: self.program.variables[index].ty.clone(),
                value: self.evaluator.state[index].clone(),
            };
            Some((index, seen))
        })
    }

    fn check_domains(&self) -> Result<(), Abrupt> {
        for (index, seen) in self.stored() {
            if let Some(domain) = &self.instance.domains[index]
                && !domain.contains(&seen.value)
            {
                let mut rejection = Obstacle::Domain(VariableId(index)).at(seen.span);
                rejection.values.push(seen);
                return Err(Abrupt::Illegal(rejection));
            }
        }
        Ok(())
    }

    fn check_shapes(&self, before: &[Value]) -> Result<(), Fault> {
        for (index, seen) in self.stored() {
            if self.instance.domains[index].is_none() && !same_shape(&before[index], &seen.value) {
                let variable = self.program.variables[index].name.clone();
                return Err(Problem::ShapeChanged { variable }.at(seen.span));
            }
        }
        Ok(())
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
    let mut met = rustc_hash::FxHashSet::default();
    Value::list(
        elements
            .iter()
            .filter(|&element| met.insert(element))
            .cloned(),
    )
}

/// Whether all the lists and maps within two values have the same lengths and keys.
fn same_shape(a: &Value, b: &Value) -> bool {
    let all_same = |a: &[Value], b: &[Value]| {
        a.len() == b.len() && std::iter::zip(a, b).all(|(a, b)| same_shape(a, b))
    };
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => all_same(a, b),
        (Value::List(a), Value::List(b)) => all_same(a, b),
        (Value::Map(a), Value::Map(b)) => a.keys() == b.keys() && all_same(a.values(), b.values()),
        _ => true,
    }
}
