//! Lowers an instance to rules over fields, by running its moves on a state that is not known.
//!
//! Constants fold, `def`s are inlined and short loops unrolled. Both sides of a branch are
//! lowered and then merged, so a move becomes conditions and new field values in one graph.
//! Wherever the interpreter might report an error, the rules bail out and let it decide.

mod budget;
mod carrying;
mod comprehension;
mod expr;
mod fields;
mod flow;
pub mod graph;
mod iteration;
mod join;
mod loops;
mod moves;
mod ops;
mod overwrites;
mod rules;
mod runtime_call;
mod site;
mod statement;
mod symbolic;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use budget::Abort;
pub use ops::sorting_network;
pub use rules::{Effect, Emitted, Risk, RiskKind, Rules, Step, Write};
#[cfg(any(feature = "web", not(target_family = "wasm")))]
pub use site::handle;
pub use site::{CallSite, HandleTable};

use crate::compile::layout::Layout;
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Evaluator, Interrupt};
use crate::lang::model::{Board, Expr, Instance};
use crate::search::Shortcuts;
use crate::search::platform::LONGEST_CHAIN;
use budget::LoweringBudget;
use flow::{Env, SymbolicFlow};
use graph::Graph;
use rules::Origins;
use runtime_call::Tabulated;
use site::CallKind;
use symbolic::Symbolic;

type Lowered<T> = Result<T, Abort>;

struct Lowerer<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    board: Option<&'a Arc<Board>>,
    allowed: Shortcuts,
    evaluator: Evaluator<'a>,
    budget: LoweringBudget<'a>,
    graph: Graph,
    /// For a board with holes, each square's position among the cells.
    board_positions: Option<graph::TableId>,
    sites: Vec<CallSite>,
    origins: Origins,
    site_numbers: FxHashMap<(CallKind, Vec<Symbolic>), usize>,
    tabulated: FxHashMap<(CallKind, Vec<Symbolic>), Tabulated>,
    /// The `while` loops that would not unroll, which are not worth trying again.
    long_loops: FxHashSet<Span>,

    /// What is being lowered.
    at: Span,
    env: Env,
    /// Where the locals of the function being inlined start.
    frame: usize,
    in_function: bool,
    /// Whether a loop that runs at search time carries the state.
    is_carried: bool,
    /// How many loops that run at search time are around this point.
    depth: u32,
    /// The guards of the move's arguments, which hold wherever its effect is used.
    assumed: Vec<graph::NodeId>,
    flow: SymbolicFlow,
    outer_flows: Vec<SymbolicFlow>,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Moves,
    Goal,
    /// An int, such as the `estimate`.
    Value(&'a Expr),
}

pub fn lower(
    part: Part,
    instance: &Instance,
    layout: &Layout,
    allowed: Shortcuts,
    interrupt: Interrupt,
) -> Lowered<Rules> {
    let mut lowerer = Lowerer {
        instance,
        layout,
        board: instance.board.as_ref(),
        allowed,
        evaluator: Evaluator::of(instance).with_interrupt(interrupt),
        budget: LoweringBudget::new(interrupt),
        graph: Graph::default(),
        board_positions: None,
        sites: Vec::new(),
        origins: Origins::default(),
        site_numbers: FxHashMap::default(),
        tabulated: FxHashMap::default(),
        long_loops: FxHashSet::default(),
        at: Span::default(),
        env: Env::default(),
        frame: 0,
        in_function: false,
        is_carried: false,
        depth: 0,
        assumed: Vec::new(),
        flow: SymbolicFlow::default(),
        outer_flows: Vec::new(),
    };
    let state = lowerer.read_state();
    let steps = match part {
        Part::Moves => lowerer.moves(&state)?,
        Part::Goal => lowerer.goal(&state)?,
        Part::Value(expr) => lowerer.lone_value(expr, &state)?,
    };
    if LONGEST_CHAIN.is_some_and(|most| lowerer.graph.height() > most) {
        return Err(Abort::TooLarge(lowerer.at));
    }
    Ok(Rules {
        graph: lowerer.graph,
        steps,
        sites: lowerer.sites,
        origins: lowerer.origins,
    })
}

impl<'a> Lowerer<'a> {
    fn board(&self) -> Option<&'a Board> {
        self.board.map(|board| &**board)
    }

    fn the_board(&self) -> &'a Board {
        self.board().expect("the checker found a board")
    }
}
