//! One thread's way down the tree in one round.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Brancher, Children, ParentLink, Tree};
use crate::search::memory::{Budget, Claim};
use crate::search::{Control, Stop};

/// The nodes that all threads have visited.
pub type NodeCount = AtomicU64;

/// A thread adds to the tally, and looks at the limits, after this many nodes.
const NODES_PER_REPORT: u64 = 1 << 12;

/// A node that ends the search. The least is the one that counts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EndNode {
    /// The cost and moves. Without costs a goal's are left at 0, since move order decides.
    merit: (u64, u32),
    pub choices: Vec<u32>,
    pub cost: u64,
}

pub struct Discoveries {
    pub goal: Option<EndNode>,
    pub fault: Option<EndNode>,
    /// The least bound that would let in one more node.
    pub cut: u64,
    pub was_too_deep: bool,
}

/// The children of one batch.
struct TreeLevel<Part> {
    children: Children<Part>,
    /// Where the batch starts in the level above.
    first_parent: usize,
    /// How many have had their turn as parents.
    done: usize,
}

/// The top of the tree, down to the level that threads share.
pub struct Crown<Part>(Vec<TreeLevel<Part>>);

/// Kept off the cache lines of the next thread's.
#[repr(align(128))]
pub struct Descent<'a, T: Tree> {
    tree: &'a T,
    control: &'a Control,
    brancher: Box<dyn Brancher<T::Part> + 'a>,
    levels: Vec<TreeLevel<T::Part>>,
    /// Below a crown, the choices that lead to each node of the first level. Else empty.
    stems: Vec<Vec<u32>>,
    bound: u64,
    found: Discoveries,
    unreported: u64,
    bytes: usize,
    claim: Claim,
}

impl Default for Discoveries {
    fn default() -> Self {
        Self {
            goal: None,
            fault: None,
            cut: u64::MAX,
            was_too_deep: false,
        }
    }
}

impl Discoveries {
    pub fn merged(self, other: Self) -> Self {
        Self {
            goal: self.goal.into_iter().chain(other.goal).min(),
            fault: self.fault.into_iter().chain(other.fault).min(),
            cut: self.cut.min(other.cut),
            was_too_deep: self.was_too_deep || other.was_too_deep,
        }
    }
}

impl<Part> TreeLevel<Part> {
    fn new() -> Self {
        Self {
            children: Children::default(),
            first_parent: 0,
            done: 0,
        }
    }

    fn bytes(&self) -> usize {
        let Children { nodes, links, .. } = &self.children;
        size_of::<Self>()
            + nodes.capacity() * size_of::<Part>()
            + links.capacity() * size_of::<ParentLink>()
    }

    fn reset(&mut self, first_parent: usize) {
        let children = &mut self.children;
        (children.len, children.cut, children.visited) = (0, u64::MAX, 0);
        children.goals.clear();
        children.faults.clear();
        (self.first_parent, self.done) = (first_parent, 0);
    }
}

/// The choices that lead to a node of the last level. The first is that of the first level.
fn choices<Part>(levels: &[TreeLevel<Part>], mut place: usize) -> Vec<u32> {
    let mut choices = Vec::from_iter(levels.iter().rev().map(|level| {
        let link = level.children.links[place];
        place = level.first_parent + link.parent as usize;
        link.choice
    }));
    choices.reverse();
    choices
}

impl<Part> Crown<Part> {
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |level| level.children.len)
    }
}

impl<'a, T: Tree> Descent<'a, T> {
    pub fn new(tree: &'a T, control: &'a Control, budget: &Budget) -> Self {
        Self {
            tree,
            control,
            brancher: tree.brancher(budget),
            levels: vec![TreeLevel::new()],
            stems: Vec::new(),
            bound: 0,
            found: Discoveries::default(),
            unreported: 0,
            bytes: 0,
            claim: budget.claim(),
        }
    }

    pub fn begin(&mut self, bound: u64) {
        self.bound = bound;
        self.brancher.begin(bound);
    }

    pub fn take_findings(&mut self) -> Discoveries {
        std::mem::take(&mut self.found)
    }

    /// Whether it has met a goal that no later path can beat.
    pub fn has_first_goal(&self) -> bool {
        let is_own = |goal: &EndNode| self.stems.iter().any(|stem| goal.choices.starts_with(stem));
        !self.tree.has_costs() && self.found.goal.as_ref().is_some_and(is_own)
    }

    /// Makes the starts the first level.
    pub fn plant(&mut self, tally: &NodeCount) -> Result<(), Stop> {
        self.stems.clear();
        self.levels[0].reset(0);
        self.brancher.roots(&mut self.levels[0].children)?;
        self.found.cut = self.found.cut.min(self.levels[0].children.cut);
        self.unreported += self.levels[0].children.visited;
        self.report(tally)
    }

    /// Goes down by whole levels, until one has so many nodes or none.
    pub fn spread(&mut self, enough: usize, tally: &NodeCount) -> Result<Crown<T::Part>, Stop> {
        let mut depth = 0;
        while (1..enough).contains(&self.levels[depth].children.len) {
            self.branch(depth, usize::MAX)?;
            self.report(tally)?;
            depth += 1;
        }
        let crown = Crown(self.levels.drain(..=depth).collect());
        (self.levels, self.bytes) = (vec![TreeLevel::new()], 0);
        Ok(crown)
    }

    /// Makes some of a crown's last nodes the first level.
    pub fn graft(&mut self, Crown(crown): &Crown<T::Part>, places: Range<usize>) {
        let (width, first) = (self.tree.width(), &mut self.levels[0]);
        first.reset(0);
        first.children.len = places.len();
        crown[crown.len() - 1].children.nodes[places.start * width..places.end * width]
            .clone_into(&mut first.children.nodes);
        first.children.links =
            Vec::from_iter((0..places.len() as u32).map(|choice| ParentLink { parent: 0, choice }));
        self.stems = places.map(|place| choices(crown, place)).collect();
    }

    /// Searches below the first level, unless that `is_needless`.
    pub fn descend(
        &mut self,
        tally: &NodeCount,
        is_needless: &dyn Fn() -> bool,
    ) -> Result<(), Stop> {
        let most_unreported =
            NODES_PER_REPORT.min(self.control.max_states.unwrap_or(u64::MAX) / 16);
        let (mut depth, batch_len) = (0, self.tree.batch_len());
        loop {
            if self.levels[depth].done < self.levels[depth].children.len {
                self.branch(depth, batch_len)?;
                depth += 1;
            } else if depth > 0 {
                depth -= 1;
            } else {
                return self.report(tally);
            }
            if self.unreported > most_unreported {
                self.report(tally)?;
                if is_needless() {
                    return Ok(());
                }
            }
        }
    }

    fn report(&mut self, tally: &NodeCount) -> Result<(), Stop> {
        let visited = std::mem::take(&mut self.unreported);
        let visited = tally.fetch_add(visited, Relaxed) + visited;
        self.control.check()?;
        let within_limit = self.control.report(visited, self.bound);
        within_limit.or_else(|stop| self.found.goal.as_ref().map(drop).ok_or(stop))
    }

    /// Makes the level below `depth` of the children of its next batch.
    fn branch(&mut self, depth: usize, most: usize) -> Result<(), Stop> {
        if self.levels.len() == depth + 1 {
            self.levels.push(TreeLevel::new());
            self.bytes += size_of::<TreeLevel<T::Part>>();
        }
        let moves = (depth + self.stems.first().map_or(0, |stem| stem.len() - 1)) as u32;
        let [above, below] = self
            .levels
            .get_disjoint_mut([depth, depth + 1])
            .expect("both exist");
        let batch = above.done..above.children.len.min(above.done.saturating_add(most));
        let (width, bytes) = (self.tree.width(), below.bytes());
        above.done = batch.end;
        below.reset(batch.start);
        let parents = &above.children.nodes[batch.start * width..batch.end * width];
        self.brancher.branch(parents, moves, &mut below.children)?;
        if below.bytes() > bytes {
            self.bytes += below.bytes() - bytes;
            self.claim.resize(self.bytes)?;
        }
        let children = &mut below.children;
        self.unreported += children.visited;
        self.found.cut = self.found.cut.min(children.cut);
        let goal_moves = self
            .found
            .goal
            .as_ref()
            .filter(|it| it.merit.0 == self.bound);
        if self.tree.has_costs() && goal_moves.is_some_and(|goal| goal.merit.1 <= moves) {
            children.len = 0;
        } else if !self.control.allows_moves(u64::from(moves) + 1) {
            self.found.was_too_deep |= std::mem::take(&mut children.len) > 0;
        }
        if !children.goals.is_empty() || !children.faults.is_empty() {
            self.note_marks(depth, moves);
        }
        Ok(())
    }

    fn note_marks(&mut self, depth: usize, moves: u32) {
        let TreeLevel {
            children,
            first_parent,
            ..
        } = &self.levels[depth + 1];
        let mark = |&(parent, cost): &(u32, u64)| {
            let mut choices = choices(&self.levels[..=depth], first_parent + parent as usize);
            if let Some(stem) = self.stems.get(choices[0] as usize) {
                choices.splice(..1, stem.iter().copied());
            }
            let merit = (cost, moves);
            EndNode {
                merit,
                choices,
                cost,
            }
        };
        let has_costs = self.tree.has_costs();
        let as_goal = |mark: EndNode| EndNode {
            merit: if has_costs { mark.merit } else { (0, 0) },
            ..mark
        };
        let first_goal = children.goals.first().map(|it| it.0);
        self.found = std::mem::take(&mut self.found).merged(Discoveries {
            goal: children.goals.iter().map(mark).map(as_goal).min(),
            fault: children.faults.iter().map(mark).min(),
            ..Discoveries::default()
        });
        // Only the paths that come before a goal's in move order can still beat it.
        if let Some(goal) = first_goal.filter(|_| !has_costs) {
            self.levels[..=depth]
                .iter_mut()
                .for_each(|level| level.done = level.children.len);
            let children = &mut self.levels[depth + 1].children;
            children.len =
                children.links[..children.len].partition_point(|link| link.parent < goal);
        }
    }
}
