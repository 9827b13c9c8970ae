//! Turns rules into machine code over packed states.

mod access;
mod codegen;
mod function;
mod keys;
mod pack;
mod rank;
mod routine;

use std::sync::Arc;

pub use function::{Function, Pause, Sink};

use crate::layout::Layout;
use crate::lower::{Rules, Site};
use crate::reason::Permutation;
use routine::Routine;

/// Compiling takes about 3 ms for a thousand nodes, and longer for each as they grow.
const MAX_NODES: usize = 400_000;

pub struct Native {
    pub expand: Arc<Function>,
    pub judge: Arc<Function>,
    /// Absent where there are no keys, or the items are too wide or many to sort in line.
    pub keys: Option<Arc<Function>>,
    /// With the number of ranks.
    pub rank: Option<(Arc<Function>, u64)>,
    pub sites: Vec<Site>,
}

/// Code kept from one instance for the next, by what it was compiled from.
#[derive(Default)]
pub struct CodeCache {
    /// The latest used comes last.
    functions: Vec<(Routine, Arc<Function>)>,
}

impl CodeCache {
    const CAPACITY: usize = 32;

    /// Whether an earlier instance was compiled, so that the next may cost almost nothing.
    pub fn is_warm(&self) -> bool {
        !self.functions.is_empty()
    }

    fn compile(&mut self, routine: Routine) -> Result<Arc<Function>, String> {
        if routine.size() > MAX_NODES {
            return Err(format!(
                "the rules are past the limit of {MAX_NODES} operations"
            ));
        }
        let function = match self
            .functions
            .iter()
            .rposition(|(known, _)| *known == routine)
        {
            Some(place) => self.functions.remove(place).1,
            None => Arc::new(Function::compile(&routine)?),
        };
        if self.functions.len() == Self::CAPACITY {
            self.functions.remove(0);
        }
        self.functions.push((routine, Arc::clone(&function)));
        Ok(function)
    }
}

impl Native {
    /// Fails with the reason, as a clause.
    pub fn compile(
        rules: &mut Rules,
        layout: &Layout,
        has_costs: bool,
        permutations: &[Permutation],
        cache: &mut CodeCache,
    ) -> Result<Self, String> {
        let ranking = rank::routine(&layout.packing, permutations);
        Ok(Self {
            expand: cache.compile(pack::moves(rules, &layout.packing, has_costs))?,
            judge: cache.compile(pack::goal(rules, &layout.packing))?,
            keys: keys::routine(layout)
                .map(|it| cache.compile(it))
                .transpose()?,
            rank: match ranking {
                Some((routine, count)) => Some((cache.compile(routine)?, count)),
                None => None,
            },
            sites: std::mem::take(&mut rules.sites),
        })
    }
}
