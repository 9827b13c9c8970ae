//! What the floor alone says of bringing boxes to their targets.

use super::floor::{Areas, FloorPlan, PlacingFinder, SquareId};

pub struct Plan {
    /// By square, the pushes to the nearest target. A box on a square without any is lost.
    pub distances: Vec<Option<u32>>,
    /// The packing order: each group of targets is best filled before the next.
    groups: Vec<Vec<SquareId>>,
}

impl Plan {
    pub fn new(floor: &FloorPlan, boxes: &[SquareId], targets: &[SquareId]) -> Self {
        let backward = floor.reversed();
        Self {
            distances: backward.push_distances(targets),
            groups: packing_order(&backward, boxes, targets),
        }
    }

    /// How many targets are filled in order, and how many ahead of their turn.
    pub fn packed(&self, has_box: &[bool]) -> (u32, u32) {
        let (mut packed, mut early, mut is_due) = (0, 0, true);
        for group in &self.groups {
            let filled = group.iter().filter(|&&it| has_box[it]).count();
            *(if is_due { &mut packed } else { &mut early }) += filled as u32;
            is_due &= filled == group.len();
        }
        (packed, early)
    }

    pub fn is_target(&self, square: SquareId) -> bool {
        self.distances[square] == Some(0)
    }

    /// Whether the box on this square, and those that hold it, can never move again, though one of
    /// them is off the targets.
    pub fn is_deadlocked(&self, floor: &FloorPlan, has_box: &[bool], square: SquareId) -> bool {
        let mut stuck = Vec::new();
        self.is_frozen(floor, has_box, square, &mut stuck)
            && stuck.iter().any(|&it| !self.is_target(it))
    }

    /// Those in `stuck` are taken to be frozen. It gains the boxes that prove to be.
    fn is_frozen(
        &self,
        floor: &FloorPlan,
        has_box: &[bool],
        square: SquareId,
        stuck: &mut Vec<SquareId>,
    ) -> bool {
        /// Each box may be tried in every order, so a large cluster is let off.
        const MOST_STUCK: usize = 10;
        let before = stuck.len();
        stuck.push(square);
        let mut possible =
            (floor.pushes[square].iter()).filter(|it| self.distances[it.box_to].is_some());
        let is_frozen = before < MOST_STUCK
            && possible.all(|push| {
                let needed = [push.walker_from, push.walker_to, push.box_to];
                let mut boxes = needed.into_iter().filter(|&it| it != square && has_box[it]);
                boxes.any(|it| stuck.contains(&it) || self.is_frozen(floor, has_box, it, stuck))
            });
        if !is_frozen {
            stuck.truncate(before);
        }
        is_frozen
    }
}

/// Takes the boxes off the targets backward, each time all those that can get to a start.
fn packing_order(
    backward: &FloorPlan,
    boxes: &[SquareId],
    targets: &[SquareId],
) -> Vec<Vec<SquareId>> {
    let (mut left, mut groups) = (targets.to_vec(), Vec::new());
    let mut carrier = PlacingFinder::default();
    while !left.is_empty() {
        let mut has_box = occupancy(backward, &left);
        let walker = roomiest(backward, &has_box);
        let can_leave = |&mut target: &mut SquareId| {
            let Some(walker) = walker else {
                return false;
            };
            has_box[target] = false;
            carrier.carry(backward, &has_box, (target, walker), |_| true);
            has_box[target] = true;
            let mut squares = carrier.placings.iter().map(|it| it.square);
            squares.any(|it| boxes.contains(&it) && !targets.contains(&it))
        };
        let group = Vec::from_iter(left.extract_if(.., can_leave));
        groups.push(match group.is_empty() {
            true => std::mem::take(&mut left),
            false => group,
        });
    }
    groups.reverse();
    groups
}

pub fn occupancy(floor: &FloorPlan, boxes: &[SquareId]) -> Vec<bool> {
    let mut has_box = vec![false; floor.len()];
    boxes.iter().for_each(|&it| has_box[it] = true);
    has_box
}

/// A square of the largest area.
fn roomiest(floor: &FloorPlan, has_box: &[bool]) -> Option<SquareId> {
    let (mut areas, mut is_known, mut best) = (Areas::default(), has_box.to_vec(), None);
    while let Some(square) = is_known.iter().position(|&it| !it) {
        areas.survey(floor, has_box, square);
        (0..floor.len()).for_each(|it| is_known[it] |= areas.reaches(it));
        best = best.max(Some((areas.own().size, square)));
    }
    best.map(|it| it.1)
}
