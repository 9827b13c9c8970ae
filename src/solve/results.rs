//! The values of `moves`, `states` and the other results, for `expect` and `--print`.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Answer, Exploration, Gather, Halt, Run, RuntimeError, Solution, Wanted};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{self, Evaluator, Problem, Seen};
use crate::lang::model::{Expr, ExprKind, Instance, ResultName, Value};
use crate::search::graph::Distance;

/// The results that some expressions mention, each with its first mention.
#[derive(Clone, Debug, Default)]
pub struct Question(BTreeMap<ResultName, Span>);

#[derive(Clone, Debug, Default)]
pub struct Results {
    values: Vec<(ResultName, Value)>,
    /// The number of solutions, where it is past 64 bits.
    huge_count: Option<BigUint>,
    unsolvable: bool,
}

pub enum Evaluation {
    /// With the values of the expression's parts, innermost first.
    Value(Value, Vec<Seen>),
    /// The result that is read here needs one.
    NoSolution(Span),
}

/// What `--print` comes to.
#[derive(Debug)]
pub enum Reply {
    Value(Value),
    HugeCount(BigUint),
    /// The value needs a solution, and there is none.
    NoSolution,
}

impl Question {
    pub fn new<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Self {
        let mut mentions = BTreeMap::new();
        for expr in exprs {
            expr.walk(&mut |part| {
                if let ExprKind::Result(name) = part.kind {
                    mentions.entry(name).or_insert(part.span);
                }
            });
        }
        Self(mentions)
    }

    #[must_use]
    pub(super) fn and(mut self, name: ResultName) -> Self {
        self.0.entry(name).or_default();
        self
    }

    /// Whether `Results::of_distance` answers it.
    pub(super) fn is_of_distances(&self) -> bool {
        use ResultName::{Cost, Moves, Solutions, Solvable};
        (self.0.keys()).all(|it| matches!(it, Solvable | Solutions | Moves | Cost))
    }

    pub fn mentions(&self, name: ResultName) -> bool {
        self.0.contains_key(&name)
    }

    pub fn needs_solving(&self) -> bool {
        use ResultName::{Best, Cost, Moves, Path, Shown, Solutions, Solvable};
        (self.0.keys()).any(|it| {
            matches!(
                it,
                Solvable | Solutions | Moves | Cost | Best | Path | Shown
            )
        })
    }

    /// Whether the layers of the space are all that it needs.
    pub fn only_explores(&self) -> bool {
        (self.0.keys()).all(|&name| is_of_the_space(name) || name == ResultName::Instance)
    }

    fn needs_terrain(&self) -> bool {
        self.0.keys().any(|&name| is_of_the_terrain(name))
    }

    /// What exploring must gather, if it is needed at all.
    pub fn gather(&self) -> Option<Gather> {
        (self.0.keys().any(|&name| is_of_the_space(name))).then(|| Gather {
            goals: false,
            reached: self.mentions(ResultName::Reached),
            distances: self.mentions(ResultName::Distances),
        })
    }
}

fn is_of_the_space(name: ResultName) -> bool {
    use ResultName::{Depth, Distances, Layers, Reached, States};
    matches!(name, States | Depth | Layers | Reached | Distances)
}

fn is_of_the_terrain(name: ResultName) -> bool {
    matches!(name, ResultName::DeadEnds | ResultName::Hardest)
}

impl Run<'_> {
    /// Makes the searches that a question needs, and no others.
    pub fn answer(&mut self, question: &Question) -> Result<Results, Halt> {
        let results = self.answer_of_space(question)?;
        if !question.needs_solving() {
            return Ok(results);
        }
        let count = question.mentions(ResultName::Solutions);
        match self.solve(Wanted { count, each: None })?.answer {
            Answer::Stopped { limit, .. }
            | Answer::Solved {
                cut_short: Some(limit),
                ..
            } => Err(Halt::Limit(limit)),
            Answer::Solved { solution, .. } => {
                Ok(results.with_solution(&solution, question, self.instance)?)
            }
            Answer::Unsolvable => Ok(results.without_solution()),
        }
    }

    /// The part of the answer that comes from exploring.
    pub fn answer_of_space(&mut self, question: &Question) -> Result<Results, Halt> {
        let mut results = Results::default();
        if let Some(gather) = question.gather() {
            let exploration = self.explore(gather)?;
            if let Some(limit) = exploration.limit {
                return Err(Halt::Limit(limit));
            }
            results = Results::of_space(exploration);
        }
        if question.mentions(ResultName::ReachedStates) {
            results
                .values
                .push((ResultName::ReachedStates, self.reached_states()?));
        }
        if question.mentions(ResultName::OptimalStates) {
            match self.optimal_states()? {
                states if states.len() == 0 => results.unsolvable = true,
                states => results.values.push((ResultName::OptimalStates, states)),
            }
        }
        if question.needs_terrain() {
            let terrain = self.terrain()?;
            let dead_ends = Value::Int(terrain.dead_ends as i64);
            results.values.push((ResultName::DeadEnds, dead_ends));
            match terrain.hardest.map(|it| Value::Int(it.cost as i64)) {
                Some(hardest) => results.values.push((ResultName::Hardest, hardest)),
                None => results.unsolvable |= question.mentions(ResultName::Hardest),
            }
        }
        Ok(results)
    }
}

impl Results {
    pub fn of_space(exploration: Exploration) -> Self {
        let int = |count: u64| Value::Int(count as i64);
        let values = vec![
            (ResultName::States, int(exploration.states())),
            (ResultName::Depth, int(exploration.depth())),
            (
                ResultName::Layers,
                Value::list(exploration.layers.into_iter().map(int)),
            ),
            (ResultName::Reached, texts(exploration.reached)),
            (
                ResultName::Distances,
                exploration.distances.unwrap_or_default(),
            ),
        ];
        Self {
            values,
            ..Self::default()
        }
    }

    /// Of a start that is so far from a goal, by so many best ways.
    pub(super) fn of_distance(distance: Option<Distance>, solutions: i64) -> Self {
        let Some(Distance { cost, moves }) = distance else {
            return Self::default().without_solution();
        };
        let values = vec![
            (ResultName::Solvable, Value::Bool(true)),
            (ResultName::Moves, Value::Int(moves.into())),
            (ResultName::Cost, Value::Int(cost as i64)),
            (ResultName::Solutions, Value::Int(solutions)),
        ];
        Self {
            values,
            ..Self::default()
        }
    }

    pub(super) fn int(&self, name: ResultName) -> Option<i64> {
        match self.values.iter().find(|it| it.0 == name)? {
            (_, Value::Int(number)) => Some(*number),
            _ => None,
        }
    }

    pub fn with_solution(
        mut self,
        solution: &Solution,
        question: &Question,
        instance: &Instance,
    ) -> Result<Self, RuntimeError> {
        let Solution { path, best, count } = solution;
        self.values.extend([
            (ResultName::Solvable, Value::Bool(true)),
            (ResultName::Moves, Value::Int(path.moves.len() as i64)),
            (ResultName::Cost, Value::Int(path.cost as i64)),
            (ResultName::Best, best.map_or(Value::Undefined, Value::Int)),
        ]);
        if question.mentions(ResultName::Path) {
            self.values
                .push((ResultName::Path, texts(path.labels(instance)?)));
        }
        if question.mentions(ResultName::Shown) {
            self.values
                .push((ResultName::Shown, texts(path.shown(instance)?)));
        }
        match count.as_ref().map(i64::try_from) {
            Some(Ok(count)) => self.values.push((ResultName::Solutions, Value::Int(count))),
            Some(Err(_)) => self.huge_count.clone_from(count),
            None => {}
        }
        Ok(self)
    }

    #[must_use]
    pub fn without_solution(mut self) -> Self {
        self.unsolvable = true;
        self.values.extend([
            (ResultName::Solvable, Value::Bool(false)),
            (ResultName::Solutions, Value::Int(0)),
        ]);
        self
    }

    pub fn is_unsolvable(&self) -> bool {
        self.unsolvable
    }

    /// The values of the parts are kept only for a condition that fails, as that is slow.
    pub fn evaluate(&self, expr: &Expr, instance: &Instance) -> Result<Evaluation, Diagnostic> {
        match self.work_out(expr, instance, false)? {
            Evaluation::Value(value, _) if !value.is_true() => self.work_out(expr, instance, true),
            evaluation => Ok(evaluation),
        }
    }

    fn work_out(
        &self,
        expr: &Expr,
        instance: &Instance,
        is_traced: bool,
    ) -> Result<Evaluation, Diagnostic> {
        if let Some(count) = &self.huge_count
            && let Some(&span) = Question::new([expr]).0.get(&ResultName::Solutions)
        {
            let message = "the number of solutions does not fit in a 64-bit int";
            return Err(Diagnostic::error(eval::codes::OVERFLOW, message)
                .with_label(span, format!("this is {count}"))
                .with_help("`--count` and a bare `--print solutions` give it in full"));
        }
        let number = (ResultName::Instance, Value::Int(instance.number as i64));
        let mut evaluator =
            Evaluator::of(instance).with_results([&self.values[..], &[number]].concat());
        let evaluated = match is_traced {
            true => evaluator.evaluate_traced(expr, &[]),
            false => (evaluator.evaluate(expr, &[]), Vec::new()),
        };
        match evaluated {
            (Ok(value), parts) => Ok(Evaluation::Value(value, parts)),
            (Err(fault), _) if fault.problem == Problem::NoSolution => {
                Ok(Evaluation::NoSolution(fault.span))
            }
            (Err(fault), _) => Err(fault.to_diagnostic(instance.printer())),
        }
    }

    pub fn reply(&self, expr: &Expr, instance: &Instance) -> Result<Reply, Diagnostic> {
        if let (ExprKind::Result(ResultName::Solutions), Some(count)) =
            (&expr.kind, &self.huge_count)
        {
            return Ok(Reply::HugeCount(count.clone()));
        }
        Ok(match self.work_out(expr, instance, false)? {
            Evaluation::Value(value, _) if value.is_defined() || !self.unsolvable => {
                Reply::Value(value)
            }
            _ => Reply::NoSolution,
        })
    }
}

fn texts(texts: Vec<String>) -> Value {
    Value::list(texts.into_iter().map(|text| Value::text(&text)))
}
