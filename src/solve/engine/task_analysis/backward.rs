//! An instance run backward from its goals, as a `Space`.

use super::{DomainAnalysis, TaskAnalysis};
use crate::analysis::ground::{Change, Region, Rule};
use crate::analysis::{Reversal, retain_states};
use crate::compile::layout::Shape;
use crate::lang::model::{Board, Value};
use crate::search::{Abandoned, Judgement, Space, Successors, Verdict, Worker};
use crate::solve::engine::Engine;

/// Candidates are run forward this many at a time.
const CANDIDATES_PER_BATCH: usize = 512;

/// Proving that moves can be taken back goes through pairs of rules, and of goals and starts.
const MOST_PAIRS: usize = 1 << 22;

pub enum NoWayBack {
    /// The goal leaves more than so many states to try.
    Goals(u64),
    /// Likewise for the states that a move may have come from.
    Origins(u64),
    Abandoned,
}

pub struct Reversed<'a> {
    engine: &'a Engine<'a>,
    reversal: Reversal,
    goals: Vec<u64>,
    /// Whether some words spell no value, as where a list's unused items are not zeros.
    has_gaps: bool,
    /// Whether a state's predecessors are its successors, which native code gives far sooner.
    is_symmetric: bool,
}

impl<'a> TaskAnalysis<'a> {
    /// Tries at most `most` states for the goals, and for the origins of one move. Unless the
    /// analysis is complete, the engine must have room for any state.
    pub fn backward(&self, most: u64) -> Result<Reversed<'a>, NoWayBack> {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let is_possible = |escape: &&Region| {
            !self.is_complete() && !self.domain.rules_out(escape, self.engine.starts())
        };
        let mut goals: Vec<&Region> = self.goal.rules.iter().map(|case| &case.region).collect();
        goals.extend(self.goal.escapes.iter().map(|it| &it.0).filter(is_possible));
        let count = goals
            .iter()
            .map(|it| it.size(slots))
            .fold(0, u64::saturating_add);
        (count <= most)
            .then_some(())
            .ok_or(NoWayBack::Goals(most))?;
        (0..slots.len())
            .all(|it| !slots.is_wide(it))
            .then_some(())
            .ok_or(NoWayBack::Origins(most))?;

        let mut rules = moves.rules.clone();
        if moves.escapes.iter().any(|(escape, _)| is_possible(&escape)) {
            rules = vec![Rule {
                region: Region::default(),
                changes: (0..slots.len())
                    .map(|slot| (slot, Change::Unknown))
                    .collect(),
                cost: 1,
                is_exact: false,
            }];
        }
        let has_holes = (self.engine.instance.board.as_ref()).is_some_and(|it| it.has_holes());
        let mut reversed = Reversed {
            engine: self.engine,
            reversal: Reversal::new(&rules, slots),
            goals: Vec::new(),
            is_symmetric: false,
            has_gaps: self
                .engine
                .layout
                .shapes
                .iter()
                .any(|it| has_gaps(it, has_holes)),
        };
        (reversed.reversal.fan_in <= most)
            .then_some(())
            .ok_or(NoWayBack::Origins(most))?;
        let (mut candidates, mut findings) = (Vec::new(), Vec::new());
        goals
            .iter()
            .for_each(|goal| goal.list(slots, &mut candidates));
        reversed.keep_real(&mut candidates, 0);
        let mut worker = self.engine.worker();
        for states in candidates.chunks(CANDIDATES_PER_BATCH * slots.width) {
            worker
                .judge(states, &mut findings)
                .map_err(|_| NoWayBack::Abandoned)?;
            for goal in findings.iter().filter(|it| it.verdict != Verdict::Failed) {
                reversed
                    .goals
                    .extend(&states[goal.index as usize * slots.width..][..slots.width]);
            }
        }
        let starts = self.engine.starts();
        let pairs = (reversed.goals.len() * starts.len()).max(moves.rules.len().pow(2));
        reversed.is_symmetric = pairs <= MOST_PAIRS && self.domain.is_reversible(starts);
        if reversed.is_symmetric {
            let may_be_reached = |goal: &[u64]| self.domain.is_like_a_start(goal, starts);
            retain_states(&mut reversed.goals, 0, slots.width, may_be_reached);
        }
        Ok(reversed)
    }
}

fn has_gaps(shape: &Shape, has_holes: bool) -> bool {
    match shape {
        Shape::Ascending(_) | Shape::Choice(_) => true,
        Shape::Cell { .. } => has_holes,
        Shape::Bits { sizes, .. } => sizes.is_some(),
        Shape::List { lengths, .. } if lengths.len() > 1 => true,
        Shape::Tuple(parts) => parts.iter().any(|it| has_gaps(it, has_holes)),
        _ => shape.items().iter().any(|it| has_gaps(it, has_holes)),
    }
}

fn is_on_board(value: &Value, board: Option<&Board>) -> bool {
    match value {
        Value::Cell(cell) => board.is_some_and(|board| board.position(*cell).is_some()),
        Value::Tuple(parts) => parts.iter().all(|it| is_on_board(it, board)),
        Value::List(_) | Value::Set(_) | Value::Map(_) => {
            value.items().iter().all(|it| is_on_board(&it, board))
        }
        _ => true,
    }
}

impl Reversed<'_> {
    /// About how many steps forward take as long as one of these.
    pub fn slowness(&self) -> u64 {
        if self.is_symmetric {
            return 1;
        }
        let checking = if self.reversal.is_exact { 1 } else { 4 };
        let respelling = if self.has_gaps { 8 } else { 1 };
        self.reversal.fan_in * checking * respelling * 2
    }

    /// Drops the words that are no state, which neither engine may be given.
    fn keep_real(&self, states: &mut Vec<u64>, first: usize) {
        let (engine, layout) = (self.engine, &self.engine.layout);
        let is_real = |words: &[u64]| {
            let (state, mut fields) = (layout.decode(words), Vec::new());
            (layout.shapes.iter().zip(&state))
                .all(|(shape, value)| shape.encode(value, &mut fields))
                && layout.packing.unpack(words).eq(fields)
                && state
                    .iter()
                    .all(|value| is_on_board(value, engine.instance.board.as_deref()))
        };
        if self.has_gaps {
            retain_states(states, first, layout.width(), is_real);
        }
    }
}

impl Space for Reversed<'_> {
    fn width(&self) -> usize {
        self.engine.width()
    }

    fn starts(&self) -> &[u64] {
        &self.goals
    }

    fn has_keys(&self) -> bool {
        self.engine.has_keys()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Reverser {
            space: self,
            forward: self.engine.worker(),
            candidates: Vec::new(),
            successors: Successors::default(),
        })
    }
}

struct Reverser<'a> {
    space: &'a Reversed<'a>,
    forward: Box<dyn Worker + 'a>,
    candidates: Vec<u64>,
    successors: Successors,
}

impl Reverser<'_> {
    /// Appends the candidates that do lead to the state.
    fn confirm(&mut self, state: &[u64], origins: &mut Vec<u64>) -> Result<(), Abandoned> {
        let width = state.len();
        for candidates in self.candidates.chunks(CANDIDATES_PER_BATCH * width) {
            self.forward.expand(candidates, &mut self.successors)?;
            let mut first = 0;
            for (candidate, &end) in candidates.chunks(width).zip(&self.successors.ends) {
                let successors = &self.successors.states[first..end as usize * width];
                if successors.chunks(width).any(|it| it == state) {
                    origins.extend_from_slice(candidate);
                }
                first += successors.len();
            }
        }
        Ok(())
    }
}

impl Worker for Reverser<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        let (space, width) = (self.space, self.space.width());
        if space.is_symmetric {
            return self.forward.expand(states, out);
        }
        out.clear();
        for state in states.chunks(width) {
            let candidates = match space.reversal.is_exact {
                true => &mut out.states,
                false => &mut self.candidates,
            };
            let first = candidates.len();
            space.reversal.undo(state, candidates, |_, _| {});
            space.keep_real(candidates, first);
            self.confirm(state, &mut out.states)?;
            self.candidates.clear();
            out.ends.push((out.states.len() / width) as u32);
        }
        Ok(())
    }

    fn judge(&mut self, _: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        Ok(())
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        self.forward.keys(states, out);
    }
}
