//! A search for any solution where a walker pushes boxes to targets.
//!
//! A move here carries one box anywhere that it can go, with the walker's free steps folded in.
//! After Shoham and Schaeffer's FESS, nodes are sorted into cells by how many boxes are packed and
//! into how many areas the boxes divide the floor. The cells take turns, so that no dead end can
//! hold up the search. It proves nothing: two states with one hash count as one.

mod floor;
mod plan;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::memory::{Budget, Claim, List};
use super::store::{KeyTable, hash_of};
use super::{Control, Stop};
use floor::{Areas, PlacingFinder};
pub use floor::{FloorPlan, Push, SquareId};
use plan::{Plan, occupancy};

/// A depth-first walk goes this deep at most, and a square fits in 16 bits.
pub const MOST_SQUARES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Warehouse {
    pub floor: FloorPlan,
    pub walker: SquareId,
    pub boxes: Vec<SquareId>,
    /// At least as many as the boxes.
    pub targets: Vec<SquareId>,
    /// Where the walker may end, by square.
    pub exits: Vec<bool>,
}

/// What each of these adds to a node's priority within its cell. The least goes first.
#[derive(Clone, Copy, Debug)]
pub struct Penalties {
    /// A move that was not the best of its kind.
    pub detour: i32,
    pub area: i32,
    /// A square that the walker cannot get to.
    pub shut_square: i32,
    /// A push between a box and its nearest target.
    pub push: i32,
    /// A box on a target ahead of its turn, or one less packed.
    pub misplaced: i32,
}

impl Penalties {
    /// No one of these is the best on most floors.
    pub const VARIED: [Self; 4] = [
        Self::new(100, 2, 1, 300),
        Self::new(10_000, 2, 1, 300),
        Self::new(30, 5, 1, 100),
        Self::new(300, 2, 0, 50),
    ];

    const fn new(detour: i32, shut_square: i32, push: i32, misplaced: i32) -> Self {
        Self {
            detour,
            area: 100,
            shut_square,
            push,
            misplaced,
        }
    }
}

/// A node, as the move that makes it of its parent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MacroMove {
    priority: i32,
    parent: u32,
    /// A place among the parent's boxes.
    which: u16,
    to: u16,
    walker: u16,
    detours: u16,
}

struct Child {
    carry: MacroMove,
    packed: u32,
    areas: u32,
    room: u32,
}

pub struct PushSearch {
    warehouse: Warehouse,
    penalties: Penalties,
    plan: Plan,
    /// The nodes that have been expanded, and the squares of their boxes.
    nodes: List<MacroMove>,
    boxes: List<u16>,
    /// The most packed first, and then the fewest areas.
    cells: BTreeMap<(Reverse<u32>, u32), BinaryHeap<Reverse<MacroMove>>>,
    cells_claim: Claim,
    seen: KeyTable,
    budget: Budget,
    areas: Areas,
    carrier: PlacingFinder,
    /// The placings of boxes that it has gone through.
    pub visited: u64,
}

pub enum Pushed {
    /// The numbers of its moves.
    Solved(Vec<u32>),
    Exhausted,
    Paused,
}

impl PushSearch {
    pub fn new(warehouse: Warehouse, penalties: Penalties, memory: Option<u64>) -> Self {
        let budget = Budget::new(memory);
        let root = MacroMove {
            priority: 0,
            parent: 0,
            which: 0,
            to: warehouse.boxes[0] as u16,
            walker: warehouse.walker as u16,
            detours: 0,
        };
        Self {
            plan: Plan::new(&warehouse.floor, &warehouse.boxes, &warehouse.targets),
            warehouse,
            penalties,
            nodes: List::new(&budget),
            boxes: List::new(&budget),
            cells: BTreeMap::from([((Reverse(0), 0), BinaryHeap::from([Reverse(root)]))]),
            cells_claim: budget.claim(),
            seen: KeyTable::new(1, &budget),
            budget,
            areas: Areas::default(),
            carrier: PlacingFinder::default(),
            visited: 0,
        }
    }

    pub fn peak_bytes(&self) -> u64 {
        self.budget.peak()
    }

    /// Goes on for about so many more placings.
    pub fn resume(&mut self, placings: u64, control: &Control) -> Result<Pushed, Stop> {
        let end = self.visited.saturating_add(placings);
        while self.visited < end {
            let turns = self.cells.values_mut().filter_map(BinaryHeap::pop);
            let turns = Vec::from_iter(turns);
            if turns.is_empty() {
                return Ok(Pushed::Exhausted);
            }
            for Reverse(node) in turns {
                control.check()?;
                if let Some(exit) = self.expand(node)? {
                    return Ok(self
                        .moves_to(exit)
                        .map_or(Pushed::Exhausted, Pushed::Solved));
                }
            }
            let room: usize = self.cells.values().map(BinaryHeap::capacity).sum();
            self.cells_claim.resize(room * size_of::<MacroMove>())?;
        }
        Ok(Pushed::Paused)
    }

    fn boxes_of(&self, node: u32) -> Vec<SquareId> {
        let count = self.warehouse.boxes.len();
        match self.boxes.chunks(count).nth(node as usize) {
            Some(boxes) => boxes.iter().map(|&it| it.into()).collect(),
            None => self.warehouse.boxes.clone(),
        }
    }

    /// If the node is a goal, gives the square for the walker to end on.
    fn expand(&mut self, node: MacroMove) -> Result<Option<SquareId>, Stop> {
        let (mut boxes, walker) = (self.boxes_of(node.parent), usize::from(node.walker));
        boxes[usize::from(node.which)] = node.to.into();
        self.nodes.push(node)?;
        boxes
            .iter()
            .try_for_each(|&it| self.boxes.push(it as u16))?;
        let Warehouse { floor, exits, .. } = &self.warehouse;
        let mut has_box = occupancy(floor, &boxes);
        self.areas.survey(floor, &has_box, walker);
        let (packed, areas) = (self.plan.packed(&has_box).0, self.areas.count());
        if boxes.iter().all(|&it| self.plan.is_target(it)) {
            let mut squares = std::iter::once(walker).chain(0..floor.len());
            if let Some(exit) = squares.find(|&it| exits[it] && self.areas.reaches(it)) {
                return Ok(Some(exit));
            }
        }
        let (children, room) = (
            self.children(&boxes, &mut has_box, walker)?,
            self.areas.own().size,
        );
        let best = |is_kind: &dyn Fn(&Child) -> bool, order: fn(&Child) -> i64| {
            let kind = (0..children.len())
                .filter(|&it| children[it].packed >= packed && is_kind(&children[it]));
            kind.min_by_key(|&it| (order(&children[it]), children[it].carry.priority))
        };
        let advised = [
            best(&|it| it.packed > packed, |it| it.areas.into()),
            best(&|it| it.areas < areas, |it| it.areas.into()),
            best(&|it| it.room > room, |it| -i64::from(it.room)),
        ];
        let cell = self.cells.entry((Reverse(packed), areas)).or_default();
        for (index, Child { carry, .. }) in children.iter().enumerate() {
            let detours = (node.detours).saturating_add((!advised.contains(&Some(index))).into());
            cell.push(Reverse(MacroMove {
                priority: carry.priority + self.penalties.detour * i32::from(detours),
                detours,
                ..*carry
            }));
        }
        Ok(None)
    }

    /// Of the latest node, those that are new and not deadlocked.
    fn children(
        &mut self,
        boxes: &[SquareId],
        has_box: &mut [bool],
        walker: SquareId,
    ) -> Result<Vec<Child>, Stop> {
        let (floor, plan, penalties) = (&self.warehouse.floor, &self.plan, self.penalties);
        let hash = |square: SquareId| hash_of(&[square as u64], 1);
        let distance = |square: SquareId| plan.distances[square].unwrap_or(0) as i32;
        let all_hashes = boxes.iter().fold(0, |all, &it| all ^ hash(it));
        let all_distances: i32 = boxes.iter().map(|&it| distance(it)).sum();
        let (mut children, mut hashes, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (which, &from) in (0..).zip(boxes) {
            self.visited += 1;
            if !(floor.pushes[from].iter()).any(|it| self.areas.reaches(it.walker_from)) {
                continue;
            }
            has_box[from] = false;
            (self.carrier).carry(floor, has_box, (from, walker), |it| {
                plan.distances[it].is_some()
            });
            let placings = &self.carrier.placings;
            self.visited += placings.len() as u64;
            hashes.clear();
            let others = all_hashes ^ hash(from);
            hashes.extend(
                placings
                    .iter()
                    .map(|it| (others ^ hash(it.square)).wrapping_add(it.area.hash)),
            );
            let known = self.seen.len() as u32;
            self.seen.number(&hashes, &mut numbers)?;
            for (placing, _) in placings
                .iter()
                .zip(&numbers)
                .skip(1)
                .filter(|it| *it.1 >= known)
            {
                has_box[placing.square] = true;
                if !plan.is_deadlocked(floor, has_box, placing.square) {
                    let (packed, early) = plan.packed(has_box);
                    let pushes = all_distances - distance(from) + distance(placing.square);
                    let priority = penalties.area * placing.areas as i32
                        - penalties.shut_square * placing.area.size as i32
                        + penalties.push * pushes
                        + penalties.misplaced * (early as i32 - packed as i32);
                    children.push(Child {
                        carry: MacroMove {
                            priority,
                            parent: self.nodes.len() as u32 - 1,
                            which,
                            to: placing.square as u16,
                            walker: placing.walker as u16,
                            detours: 0,
                        },
                        packed,
                        areas: placing.areas,
                        room: placing.area.size,
                    });
                }
                has_box[placing.square] = false;
            }
            has_box[from] = true;
        }
        Ok(children)
    }

    /// Every step and push, through the latest node to the exit.
    fn moves_to(&mut self, exit: SquareId) -> Option<Vec<u32>> {
        let parent = |&it: &usize| (it > 0).then(|| self.nodes[it].parent as usize);
        let line = Vec::from_iter(std::iter::successors(Some(self.nodes.len() - 1), parent));
        let (floor, mut numbers) = (&self.warehouse.floor, Vec::new());
        let (mut has_box, mut walker) = (
            occupancy(floor, &self.warehouse.boxes),
            self.warehouse.walker,
        );
        for node in line.iter().rev().skip(1).map(|&it| self.nodes[it]) {
            let from = self.boxes_of(node.parent)[usize::from(node.which)];
            has_box[from] = false;
            let is_allowed = |it: SquareId| self.plan.distances[it].is_some();
            self.carrier
                .carry(floor, &has_box, (from, walker), is_allowed);
            has_box[from] = true;
            let mut placings = self.carrier.placings.iter();
            let end = placings
                .find(|it| (it.square, it.walker) == (node.to.into(), node.walker.into()))?;
            for (square, push) in self.carrier.pushes_to(end) {
                numbers.extend(floor.walk(&has_box, walker, push.walker_from)?);
                numbers.push(push.number);
                (has_box[square], has_box[push.box_to], walker) = (false, true, push.walker_to);
            }
        }
        numbers.extend(floor.walk(&has_box, walker, exit)?);
        Some(numbers)
    }
}
