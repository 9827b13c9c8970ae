//! Works out constants and the board on demand, each after what it needs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::origin::Origin;
use crate::lang::check::limits::{MAX_VALUES, MAX_WORK};
use crate::lang::check::order::cycle_error;
use crate::lang::check::recipe::{BoardSize, Formula, Need, Recipe};
use crate::lang::check::{Case, Patience, Puzzle, codes};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Evaluator, Fault, Problem};
use crate::lang::model::{Board, ConstantId, Domain, Expr, Instance, Printer, Type, Value};

pub type Built<T = Value> = Result<T, Diagnostic>;

/// An instance of fewer rounds than this is finished even when time is up.
const QUICK_WORK: u64 = 16_384;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Evaluated {
    #[default]
    NotYet,
    Waiting,
    Done {
        /// Whether it may differ from one round of `input`, or one varied value, to the next.
        from_data: bool,
        weight: u64,
    },
}

pub struct InstanceBuilder<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) recipe: &'a Recipe,
    pub(super) case: Option<&'a Case>,
    pub(super) origins: Vec<Origin<'a>>,
    pub(super) values: Vec<Value>,
    pub(super) board: Option<Arc<Board>>,
    /// For each constant, and last for the board.
    progress: Vec<Evaluated>,
    /// Values in the constants.
    pub(super) weight: u64,
    pub(super) weight_of_starts: u64,
    /// Rounds of loops in this instance.
    pub(super) work: u64,
    is_out_of_patience: Box<dyn Fn() -> bool + Send + Sync + 'a>,
    /// Whether data is taken as it stands, whatever the domains allow.
    pub(super) lenient: bool,
    /// Whether the data stays, and only `Origin::Varied` changes from one instance to the next.
    pub(super) keeps_data: bool,
    /// If so, the domains that stay too, by the address of what is written.
    pub(super) kept_domains: Vec<(usize, Domain)>,
}

impl<'a> InstanceBuilder<'a> {
    pub fn new(puzzle: &'a Puzzle, case: Option<&'a Case>) -> Self {
        let recipe = &puzzle.recipe;
        let mut origins: Vec<_> = recipe
            .constants
            .iter()
            .map(|constant| Origin::Given(&constant.default))
            .collect();
        for setting in case
            .into_iter()
            .flat_map(|case| &case.settings)
            .chain(&recipe.overrides)
        {
            origins[setting.param.0] = Origin::Given(&setting.given);
        }
        Self {
            puzzle,
            recipe,
            case,
            values: vec![Value::Undefined; origins.len()],
            progress: vec![Evaluated::NotYet; origins.len() + 1],
            origins,
            board: None,
            weight: 0,
            weight_of_starts: 0,
            work: 0,
            is_out_of_patience: Box::new(puzzle.patience.timer()),
            lenient: false,
            keeps_data: false,
            kept_domains: Vec::new(),
        }
    }

    pub fn instance(&mut self) -> Built<Instance> {
        self.resolve(&self.recipe.needs)?;
        self.resolve(self.case.map_or(&[], |case| &case.needs))?;
        self.check_named_cells()?;
        let (domains, starts) = self.starts()?;
        Ok(Instance {
            program: Arc::clone(&self.puzzle.program),
            board: self.board.clone(),
            picture: self
                .recipe
                .sizing_grid()
                .map(|(grid, _)| self.values[grid.0].clone()),
            constants: self.values.clone(),
            domains,
            starts,
            number: 1,
        })
    }

    /// Only the lack of the cell is a mistake: any other fault may lie where no search goes.
    fn check_named_cells(&mut self) -> Built<()> {
        for expr in &self.recipe.named_cells {
            match self.metered(expr, &[])? {
                Err(fault) if fault.problem == Problem::NoSuchCell => {
                    return Err(fault.to_diagnostic(self.printer()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Forgets what depends on the last round of data, and keeps the rest.
    pub(super) fn forget_data(&mut self) {
        self.work = 0;
        self.is_out_of_patience = Box::new(self.puzzle.patience.timer());
        for progress in &mut self.progress {
            if let Evaluated::Done {
                from_data: true,
                weight,
            } = *progress
            {
                self.weight -= weight;
                *progress = Evaluated::NotYet;
            }
        }
        if self.progress[self.slot(Need::Board)] == Evaluated::NotYet {
            self.board = None;
        }
    }

    /// Takes a value that has just been read from data.
    pub(super) fn accept(&mut self, param: ConstantId, value: Value) {
        self.values[param.0] = value;
        self.progress[param.0] = Evaluated::Done {
            from_data: true,
            weight: 0,
        };
    }

    pub(super) fn printer(&self) -> Printer<'_> {
        Printer {
            board: self.board.as_deref(),
        }
    }

    /// Works out an expression within the limits of the whole instance, or else fails outright.
    pub(super) fn metered(&mut self, expr: &Expr, state: &[Value]) -> Built<Result<Value, Fault>> {
        if self.work > MAX_WORK {
            let message = format!(
                "the constants and starts are past the limit of about {MAX_WORK} rounds of loops in all"
            );
            return Err(Diagnostic::error(codes::INSTANCE_TOO_LARGE, message)
                .with_label(expr.span, "the limit was reached before this"));
        }
        // An evaluator asks at its first step too, which a quick instance need not heed.
        let is_under_way = AtomicBool::new(self.work >= QUICK_WORK);
        let stop = || is_under_way.swap(true, Relaxed) && (self.is_out_of_patience)();
        let mut evaluator = Evaluator::new(self.board.as_ref(), &self.values).with_interrupt(&stop);
        let value = evaluator.evaluate(expr, state);
        self.work += evaluator.work();
        match value {
            Err(fault) if fault.is_interruption() => Err(Patience::ran_out(expr.span)),
            other => Ok(other),
        }
    }

    /// The value of a formula, which must be defined. `state` is the start so far.
    pub(super) fn evaluate(&mut self, formula: &Formula, state: &[Value]) -> Built {
        self.resolve(&formula.needs)?;
        match self.metered(&formula.expr, state)? {
            Ok(Value::Undefined) => Err(Diagnostic::error(
                codes::UNDEFINED_CONSTANT,
                "a constant or a start may not be undefined",
            )
            .with_label(
                formula.expr.span,
                "this lies off the board, or comes from something that does",
            )
            .with_help(
                self.board
                    .as_ref()
                    .map_or_else(String::new, |board| board.extent()),
            )),
            other => other.map_err(|fault| fault.to_diagnostic(self.printer())),
        }
    }

    /// Checks that `added` more values are within the limit.
    pub(super) fn check_weight(&self, added: u64, span: Span) -> Built<()> {
        if self.weight + added <= MAX_VALUES {
            return Ok(());
        }
        let message =
            format!("the constants and starts are past the limit of {MAX_VALUES} values in all");
        Err(Diagnostic::error(codes::INSTANCE_TOO_LARGE, message)
            .with_label(span, "the limit was reached here"))
    }

    fn slot(&self, need: Need) -> usize {
        match need {
            Need::Constant(id) => id.0,
            Need::Board => self.origins.len(),
        }
    }

    /// Works out whatever of `needs` is still to be. Chains may be long, so this does not recurse.
    pub(super) fn resolve(&mut self, needs: &[Need]) -> Built<()> {
        for &need in needs {
            let mut path = Vec::new();
            let resolved = self.follow(need, &mut path);
            for (unfinished, ..) in path {
                let slot = self.slot(unfinished);
                self.progress[slot] = Evaluated::NotYet;
            }
            resolved?;
        }
        Ok(())
    }

    /// Each step of `path` is a need, what it needs in turn, and how many of those are done.
    fn follow(&mut self, first: Need, path: &mut Vec<(Need, Vec<Need>, usize)>) -> Built<()> {
        let mut next = Some(first);
        loop {
            if let Some(need) = next {
                let slot = self.slot(need);
                match self.progress[slot] {
                    Evaluated::Done { .. } => {}
                    Evaluated::Waiting => {
                        return Err(
                            self.cycle(path.iter().map(|step| step.0).skip_while(|&it| it != need))
                        );
                    }
                    Evaluated::NotYet => {
                        self.progress[slot] = Evaluated::Waiting;
                        path.push((need, self.needs_of(need), 0));
                    }
                }
            }
            let Some((need, needs, done)) = path.last_mut() else {
                return Ok(());
            };
            next = needs.get(*done).copied();
            *done += 1;
            if next.is_none() {
                self.work_out(*need, needs)?;
                path.pop();
            }
        }
    }

    fn needs_of(&self, need: Need) -> Vec<Need> {
        let mut needs = Vec::new();
        let mut add_origin = |id: ConstantId| {
            if let Origin::Given(given) = self.origins[id.0] {
                needs.extend(given.needs());
            }
        };
        match (need, self.recipe.board.as_ref().map(|board| &board.size)) {
            (Need::Constant(id), _) if self.recipe.sizes_the_board(id) => needs.push(Need::Board),
            (Need::Constant(id), _) => {
                add_origin(id);
                let target = self.recipe.target(id);
                target.domain_expr().collect_needs(&mut needs);
                needs.extend(target.ty.mentions(&Type::Cell).then_some(Need::Board));
            }
            (Need::Board, Some(BoardSize::Like { grid, without })) => {
                add_origin(*grid);
                self.recipe
                    .target(*grid)
                    .domain_expr()
                    .item()
                    .collect_needs(&mut needs);
                needs.extend(without.iter().flat_map(|holes| &holes.needs));
            }
            (Need::Board, Some(BoardSize::Given { rows, cols })) => {
                needs.extend(rows.needs.iter().chain(&cols.needs))
            }
            (Need::Board, None) => {}
        }
        needs
    }

    fn work_out(&mut self, need: Need, needs: &[Need]) -> Built<()> {
        let (constant, weight) = match need {
            Need::Board => {
                self.make_board()?;
                (self.recipe.sizing_grid().map(|(grid, _)| grid), 0)
            }
            Need::Constant(id) => {
                let target = self.recipe.target(id);
                if self.recipe.sizes_the_board(id) {
                    self.check_sizing_grid(id)?;
                } else {
                    self.values[id.0] = self.value_from(&self.origins[id.0].clone(), target)?;
                }
                let weight = self.values[id.0].weight();
                self.check_weight(weight, target.name_span)?;
                (Some(id), weight)
            }
        };
        let changes = |id: ConstantId| match self.origins[id.0] {
            Origin::Data(..) | Origin::Unread => !self.keeps_data,
            Origin::Varied(_) => true,
            Origin::Given(_) | Origin::File(_) => false,
        };
        let from_data =
            constant.is_some_and(changes) || needs.iter().any(|&it| self.may_change(it));
        let slot = self.slot(need);
        self.progress[slot] = Evaluated::Done { from_data, weight };
        self.weight += weight;
        Ok(())
    }

    /// Of something that has been worked out.
    pub(super) fn may_change(&self, need: Need) -> bool {
        matches!(
            self.progress[self.slot(need)],
            Evaluated::Done {
                from_data: true,
                ..
            }
        )
    }

    fn cycle(&self, members: impl Iterator<Item = Need>) -> Diagnostic {
        let link = |need| match need {
            Need::Board => (
                "the board".to_owned(),
                self.recipe
                    .board
                    .as_ref()
                    .map(|board| board.span)
                    .unwrap_or_default(),
            ),
            Need::Constant(id) => (
                self.recipe.target(id).quoted_name(),
                self.origin_span(&self.origins[id.0], id),
            ),
        };
        let mut members: Vec<_> = members.collect();
        // The board works its grid out itself, but to the author that is a step of its own.
        if let Some(at) = members.iter().position(|&need| need == Need::Board)
            && let Some((grid, _)) = self.recipe.sizing_grid()
            && let Origin::Given(given) = self.origins[grid.0]
            && given.needs().contains(&members[(at + 1) % members.len()])
            && !members.contains(&Need::Constant(grid))
        {
            members.insert(at + 1, Need::Constant(grid));
        }
        cycle_error(&members.iter().copied().map(link).collect::<Vec<_>>()).with_help(if members.contains(&Need::Board) {
            "cells and grids exist only once the board does; give the grid of `board like` a picture or a list of rows directly"
        } else {
            "a setting replaces the default, so it cannot be worked out from the param that it sets"
        })
    }

    pub(super) fn origin_span(&self, origin: &Origin, id: ConstantId) -> Span {
        origin.span().unwrap_or(self.recipe.target(id).name_span)
    }
}
