//! The squares that a walker moves on, and what moving one box there can lead to.

use std::collections::VecDeque;

use crate::search::store;

pub type SquareId = usize;

/// Every step can be taken back. A box blocks its square.
#[derive(Clone, Debug, Default)]
pub struct FloorPlan {
    /// By square: where the walker may step, each with the caller's number for that move.
    pub steps: Vec<Vec<(SquareId, u32)>>,
    /// By the square of the box.
    pub pushes: Vec<Vec<Push>>,
}

/// A move of the walker and one box together.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub walker_from: SquareId,
    pub walker_to: SquareId,
    pub box_to: SquareId,
    pub number: u32,
}

impl FloorPlan {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The floor on which every push is run backward.
    pub fn reversed(&self) -> Self {
        let mut pushes = vec![Vec::new(); self.len()];
        for (square, push) in self.all_pushes() {
            pushes[push.box_to].push(Push {
                walker_from: push.walker_to,
                walker_to: push.walker_from,
                box_to: square,
                number: push.number,
            });
        }
        let steps = self.steps.clone();
        Self { steps, pushes }
    }

    fn all_pushes(&self) -> impl Iterator<Item = (SquareId, Push)> {
        let squares = self.pushes.iter().enumerate();
        squares.flat_map(|(square, pushes)| pushes.iter().map(move |&push| (square, push)))
    }

    /// For each square, the fewest pushes that bring a box there from one of the sources.
    pub fn push_distances(&self, sources: &[SquareId]) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.len()];
        let mut queue = VecDeque::from_iter(sources.iter().map(|&it| (it, 0)));
        while let Some((square, distance)) = queue.pop_front() {
            if distances[square].is_none() {
                distances[square] = Some(distance);
                let pushes = self.pushes[square].iter();
                queue.extend(pushes.map(|it| (it.box_to, distance + 1)));
            }
        }
        distances
    }

    /// The moves of a shortest walk.
    pub fn walk(&self, has_box: &[bool], from: SquareId, to: SquareId) -> Option<Vec<u32>> {
        let (mut came, mut queue) = (vec![None; self.len()], VecDeque::from([from]));
        while let Some(square) = queue.pop_front().filter(|&it| it != to) {
            for &(next, number) in &self.steps[square] {
                if !has_box[next] && next != from && came[next].is_none() {
                    came[next] = Some((square, number));
                    queue.push_back(next);
                }
            }
        }
        let back = std::iter::successors(came[to], |&(square, _)| came[square]);
        let mut numbers = Vec::from_iter(back.map(|it| it.1));
        numbers.reverse();
        (from == to || !numbers.is_empty()).then_some(numbers)
    }
}

/// Squares among which the walker moves freely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub size: u32,
    /// The sum of its squares' hashes.
    pub hash: u64,
}

fn hash_of(square: SquareId) -> u64 {
    store::hash_of(&[square as u64], 2)
}

/// A depth-first forest of the free squares. Its cut vertices say at once how one more box would
/// divide them.
#[derive(Default)]
pub struct Areas {
    visits: Vec<TreeVertex>,
    /// The sums of the hashes of the squares visited first.
    sums: Vec<u64>,
    root: SquareId,
    /// How many the walker cannot get to.
    others: u32,
}

#[derive(Clone, Copy, Default)]
struct TreeVertex {
    /// From 1. The subtree has the numbers up to `last`.
    number: u32,
    last: u32,
    parent: u32,
    /// Whether its subtree is joined to the rest through its parent alone.
    hangs: bool,
}

impl Areas {
    pub fn survey(&mut self, floor: &FloorPlan, has_box: &[bool], walker: SquareId) {
        self.visits.clear();
        self.visits.resize(floor.len(), TreeVertex::default());
        self.sums.clear();
        self.sums.push(0);
        (self.root, self.others) = (walker, 0);
        self.visit(floor, has_box, walker, 0);
        for square in 0..floor.len() {
            if self.visits[square].number == 0 && !has_box[square] {
                self.others += 1;
                self.visit(floor, has_box, square, 0);
            }
        }
    }

    /// Gives the least number that the subtree has a step to.
    fn visit(&mut self, floor: &FloorPlan, has_box: &[bool], square: SquareId, parent: u32) -> u32 {
        let number = self.sums.len() as u32;
        let sum = self.sums[number as usize - 1].wrapping_add(hash_of(square));
        self.sums.push(sum);
        self.visits[square].number = number;
        let mut low = number;
        for &(next, _) in floor.steps[square].iter().filter(|it| !has_box[it.0]) {
            low = low.min(match self.visits[next].number {
                0 => self.visit(floor, has_box, next, number),
                earlier => earlier,
            });
        }
        self.visits[square] = TreeVertex {
            number,
            last: self.sums.len() as u32 - 1,
            parent,
            hangs: low >= parent,
        };
        low
    }

    fn subtree(&self, visit: TreeVertex) -> Area {
        Area {
            size: visit.last + 1 - visit.number,
            hash: self.sums[visit.last as usize].wrapping_sub(self.sums[visit.number as usize - 1]),
        }
    }

    /// The walker's area, as it was surveyed.
    pub fn own(&self) -> Area {
        self.subtree(self.visits[self.root])
    }

    pub fn reaches(&self, square: SquareId) -> bool {
        (1..=self.visits[self.root].last).contains(&self.visits[square].number)
    }

    pub fn count(&self) -> u32 {
        self.others + 1
    }

    /// The subtrees that a box on this square cuts off.
    fn cut_off<'a>(
        &'a self,
        floor: &'a FloorPlan,
        square: SquareId,
    ) -> impl Iterator<Item = TreeVertex> {
        let number = self.visits[square].number;
        let neighbours = floor.steps[square].iter().map(|it| self.visits[it.0]);
        neighbours.filter(move |it| it.parent == number && it.hangs)
    }

    /// With a box on `blocked`, the area that has `square`. The walker reaches both.
    fn area_around(&self, floor: &FloorPlan, blocked: SquareId, square: SquareId) -> Area {
        let (mut rest, number) = (self.own(), self.visits[square].number);
        rest.size -= 1;
        rest.hash = rest.hash.wrapping_sub(hash_of(blocked));
        for visit in self.cut_off(floor, blocked) {
            let part = self.subtree(visit);
            if (visit.number..=visit.last).contains(&number) {
                return part;
            }
            rest.size -= part.size;
            rest.hash = rest.hash.wrapping_sub(part.hash);
        }
        rest
    }

    fn count_around(&self, floor: &FloorPlan, blocked: SquareId) -> u32 {
        self.others + self.cut_off(floor, blocked).count() as u32 + u32::from(blocked != self.root)
    }
}

/// Where some pushes of one box leave it.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub square: SquareId,
    pub walker: SquareId,
    pub area: Area,
    /// How many areas the free squares then fall into.
    pub areas: u32,
    /// The placing before, and the push from it.
    pub came: Option<(usize, Push)>,
}

/// Finds every placing of one box while the others stay where they are.
#[derive(Default)]
pub struct PlacingFinder {
    areas: Areas,
    /// The first is where the box stands.
    pub placings: Vec<Placing>,
    /// By square, the walker's areas that have been met with the box there.
    met: Vec<Vec<Area>>,
}

impl PlacingFinder {
    /// `has_box` lacks the one that is carried. It goes only to the squares that are `allowed`.
    pub fn carry(
        &mut self,
        floor: &FloorPlan,
        has_box: &[bool],
        (square, walker): (SquareId, SquareId),
        mut allowed: impl FnMut(SquareId) -> bool,
    ) {
        self.met.resize(floor.len(), Vec::new());
        for placing in self.placings.drain(..) {
            self.met[placing.square].clear();
        }
        self.areas.survey(floor, has_box, walker);
        if !self.areas.reaches(square) {
            return;
        }
        self.meet(floor, square, walker, None);
        let mut next = 0;
        while let Some(&Placing { square, area, .. }) = self.placings.get(next) {
            for &push in &floor.pushes[square] {
                let ends = [push.walker_from, push.walker_to, push.box_to];
                if ends.iter().all(|&it| self.areas.reaches(it))
                    && self.areas.area_around(floor, square, push.walker_from) == area
                    && allowed(push.box_to)
                {
                    self.meet(floor, push.box_to, push.walker_to, Some((next, push)));
                }
            }
            next += 1;
        }
    }

    fn meet(
        &mut self,
        floor: &FloorPlan,
        square: SquareId,
        walker: SquareId,
        came: Option<(usize, Push)>,
    ) {
        let area = self.areas.area_around(floor, square, walker);
        if !self.met[square].contains(&area) {
            self.met[square].push(area);
            self.placings.push(Placing {
                square,
                walker,
                area,
                areas: self.areas.count_around(floor, square),
                came,
            });
        }
    }

    /// The pushes that lead to a placing, each with the square that the box leaves.
    pub fn pushes_to(&self, placing: &Placing) -> Vec<(SquareId, Push)> {
        let back = std::iter::successors(placing.came, |it| self.placings[it.0].came);
        let mut pushes =
            Vec::from_iter(back.map(|(from, push)| (self.placings[from].square, push)));
        pushes.reverse();
        pushes
    }
}
