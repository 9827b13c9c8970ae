//! Follows a move's statements in both states at once. They must take the same branches.

use super::MonotonicityProver;
use super::trend::{Abstract, Bounds, Trend};
use crate::lang::model::{Assignment, Move, Reads, Root, Statement, StatementKind};

impl MonotonicityProver<'_> {
    pub(super) fn whole_move(&mut self, declared: &Move) -> Option<()> {
        for (pattern, source) in &declared.parameters {
            let collection = self.expect(source, Trend::Fixed)?;
            self.bind(pattern, collection, source.ty.element());
        }
        self.block(&declared.body)
    }

    pub(super) fn constraints(&mut self) -> Option<()> {
        for constraint in &self.instance.program.constraints {
            self.clauses(&constraint.clauses)?;
            let wanted = if constraint.wanted {
                Trend::Rises
            } else {
                Trend::Falls
            };
            self.expect(&constraint.condition, wanted)?;
        }
        Some(())
    }

    pub(super) fn block(&mut self, block: &[Statement]) -> Option<()> {
        block.iter().try_for_each(|it| self.statement(it))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        self.spend()?;
        match &statement.kind {
            StatementKind::Require { condition, .. } => _ = self.expect(condition, Trend::Rises)?,
            StatementKind::Let(pattern, expr) => {
                let value = self.expr(expr)?;
                self.bind(pattern, value, &expr.ty);
            }
            StatementKind::Assign(assignments) => self.assign(assignments)?,
            StatementKind::If {
                condition,
                then,
                otherwise,
            } => {
                self.expect(condition, Trend::Fixed)?;
                let before = (self.state.clone(), self.locals.clone());
                self.block(then)?;
                let state = std::mem::replace(&mut self.state, before.0);
                let locals = std::mem::replace(&mut self.locals, before.1);
                let outer = self.locals.len();
                self.block(otherwise)?;
                merge(&mut self.state, &state)?;
                merge(&mut self.locals[..outer], &locals)?;
            }
            StatementKind::For(pattern, source, body) => {
                let collection = self.expect(source, Trend::Fixed)?;
                self.repeat(
                    |this| {
                        this.bind(pattern, collection, source.ty.element());
                        this.block(body)
                    },
                    body,
                )?;
            }
            StatementKind::While(condition, body) => self.repeat(
                |this| {
                    this.expect(condition, Trend::Fixed)?;
                    this.block(body)
                },
                body,
            )?,
            StatementKind::Return(value) | StatementKind::Cost(value) => {
                _ = self.expect(value, Trend::Fixed)?
            }
            StatementKind::Run(action, arguments) => _ = self.call(action, arguments)?,
            StatementKind::Break | StatementKind::Label(_) => {}
        }
        Some(())
    }

    fn assign(&mut self, assignments: &[Assignment]) -> Option<()> {
        let mut values = Vec::new();
        for Assignment { place, value } in assignments {
            let mut value = self.expr(value)?;
            for index in &place.indices {
                let key = self.expect(index, Trend::Fixed)?;
                value = value.either(key).filter(Abstract::is_fixed)?;
            }
            values.push(value);
        }
        for (Assignment { place, .. }, value) in assignments.iter().zip(values) {
            // A `break` may leave with any of them.
            (self.loops == 0 || value.is_fixed()).then_some(())?;
            let root = self.root(place.root)?;
            let value = if place.indices.is_empty() {
                value
            } else {
                root.either(value)?
            };
            *root = Abstract {
                may_fail: false,
                ..value
            };
        }
        Some(())
    }

    fn root(&mut self, root: Root) -> Option<&mut Abstract> {
        match root {
            Root::State(id) => self.state.get_mut(id.0),
            Root::Local(id) => self.locals.get_mut(id.0),
        }
    }

    /// A loop may store only what is fixed, and only where what was there is fixed too.
    fn repeat(
        &mut self,
        round: impl FnOnce(&mut Self) -> Option<()>,
        body: &[Statement],
    ) -> Option<()> {
        let mut reads = Reads::default();
        reads.block(body);
        let mut stored = Vec::from_iter(reads.stored.into_iter().map(Root::State));
        Statement::walk(body, &mut |statement| {
            if let StatementKind::Assign(assignments) = &statement.kind {
                stored.extend(assignments.iter().map(|it| it.place.root));
            }
        });
        let forget = |this: &mut Self| {
            stored.iter().try_for_each(|&root| match this.root(root) {
                Some(held) => held
                    .is_fixed()
                    .then(|| *held = Abstract::fixed(Bounds::ANY)),
                None => Some(()),
            })
        };
        forget(self)?;
        self.loops += 1;
        let ran = round(self);
        self.loops -= 1;
        ran.and_then(|()| forget(self))
    }
}

fn merge(own: &mut [Abstract], others: &[Abstract]) -> Option<()> {
    (own.iter_mut().zip(others)).try_for_each(|(own, other)| own.either(*other).map(|it| *own = it))
}
