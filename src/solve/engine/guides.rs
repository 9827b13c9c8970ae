//! All that may guide a search of one instance.

use std::sync::Arc;

use super::compile::{CodeCache, CompiledRules};
use super::{Engine, Estimate};
use crate::analysis::guide::{Gaps, SlotTable, collection_guides, goal_distance};
use crate::compile::lower::Part;
use crate::lang::model::Expr;
use crate::search::guide::Guide;

/// About what a value takes on the interpreter, in the units of `Guidance::work`.
const WORK_OF_INTERPRETING: usize = 3000;

/// It does not borrow the engine, and serves any that packs states in the same way.
pub struct Guidance {
    pub description: String,
    pub source: GuideSource,
    pub sense: Sense,
    /// Whether it belongs in the first guess at a good sum.
    pub is_promising: bool,
    /// About how many nanoseconds a state takes to rate. It is reckoned, so that runs repeat.
    pub work: usize,
}

pub enum GuideSource {
    Table(SlotTable),
    Derived(Box<dyn Guide>),
    Value(Expr, Option<Arc<CompiledRules>>),
}

/// Which way is better.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Lower,
    Higher,
    Unknown,
}

impl Guidance {
    pub(super) fn derived(description: String, guide: impl Guide + 'static, work: usize) -> Self {
        Self {
            description,
            source: GuideSource::Derived(Box::new(guide)),
            sense: Sense::Lower,
            is_promising: false,
            work,
        }
    }

    pub(super) fn tabled(description: String, table: SlotTable) -> Self {
        Self {
            description,
            source: GuideSource::Table(table),
            sense: Sense::Lower,
            is_promising: false,
            work: 0,
        }
    }

    pub(super) fn promising(self, is_promising: bool) -> Self {
        Self {
            is_promising,
            ..self
        }
    }
}

impl<'a> Engine<'a> {
    /// Those that need no ground rules.
    pub fn plain_guides(&self) -> Vec<Guidance> {
        let program = &self.instance.program;
        let objective = program.objective.as_ref();
        let sense = match objective {
            Some(objective) if objective.maximize => Sense::Higher,
            _ => Sense::Lower,
        };
        let written = [
            ("the `prefer`", program.preference.clone(), Sense::Lower),
            ("the `estimate`", program.estimate.clone(), Sense::Lower),
            ("the objective", objective.map(|it| it.value.clone()), sense),
        ];
        let of_goal = [
            ("the parts of the goal that fail", Gaps::Counted),
            ("by how much the goal fails", Gaps::Measured),
        ];
        let of_goal =
            of_goal.map(|(words, gaps)| (words, goal_distance(&program.goals, gaps), Sense::Lower));
        let of_value = |(description, expr, sense): (&str, Option<Expr>, Sense)| {
            let expr = expr?;
            let code = self.compile_value(&expr);
            let function = code.as_ref().and_then(|it| it.function.as_ref());
            Some(Guidance {
                description: description.into(),
                work: (function.filter(|it| !it.makes_calls))
                    .map_or(WORK_OF_INTERPRETING, |it| it.size / 3),
                source: GuideSource::Value(expr, code),
                sense,
                is_promising: false,
            })
        };
        let of_collections = collection_guides(&self.layout).into_iter().map(|guide| {
            let (name, work) = (self.variable_name(guide.variable), 2 * guide.fields());
            Guidance {
                sense: Sense::Unknown,
                ..Guidance::derived(format!("{} of `{name}`", guide.description()), guide, work)
            }
        });
        let written = written
            .into_iter()
            .filter_map(of_value)
            .map(|it| it.promising(true));
        (written
            .chain(of_goal.into_iter().filter_map(of_value))
            .chain(of_collections))
        .collect()
    }

    fn compile_value(&self, expr: &Expr) -> Option<Arc<CompiledRules>> {
        let moves = &self.compiled.as_ref()?.moves;
        let cache = &mut CodeCache::new(moves.backend);
        self.compile_score(Part::Value(expr), moves, cache).ok()
    }

    pub fn value_guide(
        &'a self,
        expr: &'a Expr,
        code: &'a Option<Arc<CompiledRules>>,
    ) -> Estimate<'a> {
        Estimate::new(self, expr, code.as_deref())
    }
}
