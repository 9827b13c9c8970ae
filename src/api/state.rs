//! Stepping through a puzzle by hand.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::interpreted::Interpreted;
use super::{Error, Value};
use crate::inspect::{SequenceEnd, verify};
use crate::lang::eval::Fault;
use crate::lang::model;
use crate::solve::{ActionPath, LegalMoves, RuntimeError};

/// One state of an [`Instance`](crate::Instance). Two are equal if they belong to the same one and
/// their variables are equal, whatever `unordered` says.
///
/// ```
/// use wend::{Error, Puzzle, Value};
///
/// let river = Puzzle::load("puzzles/wolf-goat-cabbage.puzzle")?.instance()?;
/// let start = &river.starts()?[0];
/// let labels: Vec<_> = start.moves()?.into_iter().map(|step| step.label).collect();
/// assert_eq!(labels, ["cross(goat)"]);
///
/// let next = start.play("cross(goat)")?.state;
/// assert!(!next.is_goal()?);
/// assert_eq!(next.show()?, "across={farmer: true, wolf: false, goat: true, cabbage: false}");
/// let Some(Value::Map(across)) = next.get("across") else { panic!() };
/// assert_eq!(across[2], (Value::Member("goat".into()), Value::Bool(true)));
///
/// let refusal = start.play("cross(wolf)").unwrap_err();
/// assert_eq!(refusal.to_string(), "`cross(wolf)` is not a legal move: goat eats cabbage");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct State {
    instance: Interpreted,
    values: model::State,
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// How it is printed.
    pub label: String,
    /// What it costs.
    pub cost: u64,
    /// Where it leads.
    pub state: State,
}

impl State {
    pub(super) fn new(instance: &Interpreted, values: model::State) -> Self {
        let instance = instance.clone();
        Self { instance, values }
    }

    /// The legal moves, in move order.
    ///
    /// # Errors
    ///
    /// [`Error::Failed`] if a move or its label cannot be worked out.
    pub fn moves(&self) -> Result<Vec<Step>, Error> {
        self.instance.interpret(|interpreter| {
            let legal = LegalMoves::of(&self.values, interpreter);
            if let Some(fault) = legal.failure {
                return Err(self.failure(&fault));
            }
            let steps = legal.moves.into_iter().map(|(action, next)| {
                let it = interpreter.describe(&self.values, action.move_index, &action.arguments);
                Ok(Step {
                    label: it.label.map_err(|fault| self.failure(&fault))?,
                    cost: next.cost,
                    state: Self::new(&self.instance, next.state),
                })
            });
            steps.collect()
        })
    }

    /// Makes the first legal move that has this label.
    ///
    /// # Errors
    ///
    /// [`Error::Illegal`] if there is none, and otherwise as for [`moves`](Self::moves).
    pub fn play(&self, label: &str) -> Result<Step, Error> {
        if let Some(step) = self.moves()?.into_iter().find(|step| step.label == label) {
            return Ok(step);
        }
        let (model, start) = (&self.instance.model, std::slice::from_ref(&self.values));
        let verified = (self.instance).interpret(|_| verify(model, start, &[label.into()]))?;
        Err(Error::Illegal {
            label: label.into(),
            because: match verified.ending {
                SequenceEnd::Illegal { rejection, .. } => rejection.because,
                _ => None,
            },
        })
    }

    /// Whether a solution may end here. With an objective and no `goal`, that is wherever the
    /// objective has a value.
    ///
    /// # Errors
    ///
    /// [`Error::Failed`] if that cannot be worked out.
    pub fn is_goal(&self) -> Result<bool, Error> {
        self.instance.interpret(|interpreter| {
            let score = interpreter.judge(&self.values);
            Ok(score.map_err(|fault| self.failure(&fault))?.is_some())
        })
    }

    /// The text of the puzzle's `show`, or else `name=value` for each variable.
    ///
    /// # Errors
    ///
    /// [`Error::Failed`] if it cannot be worked out.
    pub fn show(&self) -> Result<String, Error> {
        (self.instance).interpret(|it| it.show(&self.values).map_err(|fault| self.failure(&fault)))
    }

    /// The value of a state variable, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<Value> {
        let model = &self.instance.model;
        let (variable, value) = self.variables().find(|(it, _)| it.name == name)?;
        Some(Value::new(value, &variable.ty, model.board.as_deref()))
    }

    fn variables(&self) -> impl Iterator<Item = (&model::Variable, &model::Value)> {
        std::iter::zip(&self.instance.model.program.variables, &self.values)
    }

    fn failure(&self, fault: &Fault) -> RuntimeError {
        RuntimeError::of_fault(
            fault,
            &self.instance.model,
            ActionPath::new(self.values.clone()),
            None,
        )
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.instance.model, &other.instance.model) && self.values == other.values
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.values.hash(hasher);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("State");
        for (variable, value) in self.variables() {
            let written = self.instance.model.printer().quoted(value, &variable.ty);
            fields.field(&variable.name, &format_args!("{written}"));
        }
        fields.finish()
    }
}
