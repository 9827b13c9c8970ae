//! An instance on the interpreter.

use std::sync::Arc;

use super::{Diagnostic, Error, on_large_stack};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::Interpreter;
use crate::lang::model;
use crate::solve::RuntimeError;

/// Nothing in it can change, so a `State` that holds it is fit to be a key.
#[derive(Clone)]
pub struct Interpreted {
    pub model: Arc<model::Instance>,
    pub sources: Sources,
}

impl Interpreted {
    pub fn interpret<T>(
        &self,
        work: impl FnOnce(&mut Interpreter) -> Result<T, RuntimeError>,
    ) -> Result<T, Error> {
        on_large_stack(|| work(&mut Interpreter::new(&self.model)).map_err(|it| self.error(&it)))
    }

    fn error(&self, mistake: &RuntimeError) -> Error {
        let diagnostic = Diagnostic::new(&mistake.diagnostic, &self.sources);
        let Some(scene) = &mistake.scene else {
            return Error::Invalid(vec![diagnostic]);
        };
        let interpreter = Interpreter::new(&self.model);
        let steps = std::iter::zip(&scene.path.moves, scene.path.steps(&self.model));
        let path = steps.map(|(action, step)| {
            let name = || interpreter.default_label(action.move_index, &action.arguments);
            step.label.unwrap_or_else(|_| name())
        });
        Error::Failed {
            mistake: Box::new(diagnostic),
            path: path.collect(),
        }
    }
}
