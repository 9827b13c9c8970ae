//! Whether one level is a mirror image or a relabelling of another.
//!
//! Gravity or an exit on one side makes an image another puzzle. So two levels count as one only if
//! their graphs of states are alike, and the mirror and each exchange of labels also leave the graphs
//! of some other levels as they were. This never spares a level its search.

use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::examiner::{CandidateFailure, Examiner, OptimalValue};
use super::family::{LevelFamily, ParamFamily};
use super::shortlist::{LevelRecord, Shortlist};
use crate::lang::check::PlaceKind;
use crate::lang::model::{Board, Cell, Instance, Type, Value};
use crate::search::graph::{GraphScope, fingerprint};
use crate::solve::Halt;

/// Besides the instance's own level, those on which a transform is tried.
const LISTED_SAMPLES: usize = 3;
const RANDOM_SAMPLES: usize = 6;
/// Of a larger graph, only what lies as near as the goal is compared.
const STATES_COMPARED_WHOLE: u64 = 50_000;
/// The orders of six inner lists.
const MOST_IMAGES: usize = 720;

type LevelItems = Vec<Value>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Transform {
    /// Its bits flip the columns, flip the rows, and exchange the two. Without a board it reverses lists.
    Mirror(u8),
    /// In the param at this place.
    Exchange(usize, [Value; 2]),
    /// Of two inner lists that are as long, by where they stand in a level.
    Reorder([Range<usize>; 2]),
}

pub struct Equivalence<'a> {
    pub examiner: Examiner<'a>,
    rng: Rng,
    samples: Vec<LevelItems>,
    is_symmetry: FxHashMap<Transform, bool>,
    /// `None` for a level that is refused or cut off.
    optima: FxHashMap<LevelItems, Option<OptimalValue>>,
    fingerprints: FxHashMap<LevelItems, Option<u64>>,
}

impl<'a> Equivalence<'a> {
    pub fn new(examiner: Examiner<'a>, rng: Rng) -> Self {
        Self {
            examiner,
            rng,
            samples: Vec::new(),
            is_symmetry: FxHashMap::default(),
            optima: FxHashMap::default(),
            fingerprints: FxHashMap::default(),
        }
    }

    fn family(&self) -> &'a LevelFamily {
        &self.examiner.generator.family
    }

    pub fn is_listed(&mut self, record: &LevelRecord, shortlist: &Shortlist) -> Result<bool, Halt> {
        let family = self.family();
        let items = LevelItems::from_iter(family.items(&record.level));
        let mut images = None;
        for listed in shortlist
            .records()
            .filter(|it| it.confirmed.figures == record.confirmed.figures)
        {
            let other = LevelItems::from_iter(family.items(&listed.level));
            if other == items {
                return Ok(true);
            }
            for (image, transforms) in images.get_or_insert_with(|| self.images(&items)).iter() {
                let Some(exchanges) = exchanges(image, &other, family) else {
                    continue;
                };
                let transforms = [&transforms[..], &exchanges].concat();
                if self.are_symmetries(&transforms, &items, shortlist)?
                    && self.play_alike(&items, &other)?
                    && self.fingerprint(&items)?.is_some()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The level itself first, each with the transforms that make it.
    fn images(&self, items: &[Value]) -> Vec<(LevelItems, Vec<Transform>)> {
        let mut images = vec![(items.to_vec(), Vec::new())];
        for param in self
            .family()
            .params
            .iter()
            .filter(|it| it.places.kind == PlaceKind::List)
        {
            let (mut lists, mut end) = (Vec::<Range<usize>>::new(), param.range.start);
            for keys in param.places.keys.chunk_by(|a, b| a == b) {
                let list = end..end + keys.len();
                let earlier = lists
                    .iter()
                    .filter(|it| it.len() == list.len() && it.len() > 1);
                self.add_images(
                    &mut images,
                    earlier.map(|it| Transform::Reorder([it.clone(), list.clone()])),
                );
                end = list.end;
                lists.push(list);
            }
        }
        self.add_images(&mut images, (1..8).map(Transform::Mirror));
        images
    }

    /// Of each image so far, under each transform.
    fn add_images(
        &self,
        images: &mut Vec<(LevelItems, Vec<Transform>)>,
        transforms: impl Iterator<Item = Transform>,
    ) {
        let known = images.len();
        for transform in transforms.take(MOST_IMAGES / known - 1) {
            for index in 0..known {
                let (items, made_by) = &images[index];
                let made_by = [&made_by[..], std::slice::from_ref(&transform)].concat();
                images.extend(self.image(items, &transform).map(|it| (it, made_by)));
            }
        }
    }

    fn are_symmetries(
        &mut self,
        transforms: &[Transform],
        level: &LevelItems,
        shortlist: &Shortlist,
    ) -> Result<bool, Halt> {
        if transforms
            .iter()
            .any(|it| self.is_symmetry.get(it) == Some(&false))
        {
            return Ok(false);
        }
        for transform in transforms {
            if self.is_symmetry.contains_key(transform) {
                continue;
            }
            let mut holds = true;
            for sample in [vec![level.clone()], self.samples(shortlist)].concat() {
                let image = self.image(&sample, transform).filter(|_| holds);
                holds &= image.map_or(Ok(true), |it| self.play_alike(&sample, &it))?;
            }
            self.is_symmetry.insert(transform.clone(), holds);
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn samples(&mut self, shortlist: &Shortlist) -> Vec<LevelItems> {
        if self.samples.is_empty() {
            let family = self.family();
            let listed = shortlist
                .records()
                .take(LISTED_SAMPLES)
                .map(|it| it.level.clone());
            let random =
                (0..10 * RANDOM_SAMPLES).filter_map(|_| family.random_level(&mut self.rng));
            let valid = random
                .filter(|it| self.examiner.instance(it).is_ok())
                .take(RANDOM_SAMPLES);
            let levels = listed.chain([family.own.clone()]).chain(valid);
            self.samples = levels.map(|it| family.items(&it).collect()).collect();
        }
        self.samples.clone()
    }

    /// The optimum is the quicker to find, and tells most levels apart.
    fn play_alike(&mut self, a: &LevelItems, b: &LevelItems) -> Result<bool, Halt> {
        Ok(a == b
            || self.optimum(a)? == self.optimum(b)?
                && self.fingerprint(a)? == self.fingerprint(b)?)
    }

    fn optimum(&mut self, items: &LevelItems) -> Result<Option<OptimalValue>, Halt> {
        if !self.optima.contains_key(items) {
            let optimum = self.find(items, Examiner::optimum)?;
            self.optima.insert(items.clone(), optimum);
        }
        Ok(self.optima[items])
    }

    fn fingerprint(&mut self, items: &LevelItems) -> Result<Option<u64>, Halt> {
        if !self.fingerprints.contains_key(items) {
            let budget = self.examiner.generator.budget;
            let is_solved = self.optimum(items)?.is_some_and(|it| it.1.is_some());
            let found = self.find(items, |examiner, instance| {
                let mut of_graph = |scope, budget| {
                    examiner.search(instance, Some(budget), |run| {
                        run.with_state_graph(scope, |it| {
                            fingerprint(&it.graph, &it.goal_distances, it.stage.control)
                                .map_err(|stop| it.stage.halt(stop))
                        })
                    })
                };
                match of_graph(GraphScope::Whole, budget.min(STATES_COMPARED_WHOLE)) {
                    Err(CandidateFailure::CutOff)
                        if is_solved && instance.program.objective.is_none() =>
                    {
                        of_graph(GraphScope::NearestGoals, budget)
                    }
                    Err(CandidateFailure::CutOff) => of_graph(GraphScope::Whole, budget),
                    found => found,
                }
            })?;
            self.fingerprints.insert(items.clone(), found);
        }
        Ok(self.fingerprints[items])
    }

    fn find<T>(
        &mut self,
        items: &LevelItems,
        work: impl FnOnce(&mut Examiner<'a>, &Instance) -> Result<T, CandidateFailure>,
    ) -> Result<Option<T>, Halt> {
        let instance = self.examiner.instance_of(items.iter().cloned());
        match instance.and_then(|it| work(&mut self.examiner, &it)) {
            Err(CandidateFailure::Halted(halt)) => Err(halt),
            found => Ok(found.ok()),
        }
    }

    /// There is none if it would need places that the level lacks.
    fn image(&self, items: &[Value], transform: &Transform) -> Option<LevelItems> {
        let (family, mut image) = (self.family(), items.to_vec());
        match transform {
            Transform::Exchange(param, pair) => {
                for item in &mut image[family.params[*param].range.clone()] {
                    if let Some(at) = pair.iter().position(|it| it == item) {
                        *item = pair[1 - at].clone();
                    }
                }
            }
            Transform::Reorder([a, b]) => {
                image[a.clone()].clone_from_slice(&items[b.clone()]);
                image[b.clone()].clone_from_slice(&items[a.clone()]);
            }
            &Transform::Mirror(mirror) => {
                let board = self.examiner.generator.variation.own.board.as_deref();
                for param in &family.params {
                    let range = param.range.clone();
                    reflect(
                        param,
                        &items[range.clone()],
                        mirror,
                        board,
                        &mut image[range],
                    )?;
                }
            }
        }
        Some(image)
    }
}

fn reflect(
    param: &ParamFamily,
    items: &[Value],
    mirror: u8,
    board: Option<&Board>,
    image: &mut [Value],
) -> Option<()> {
    let Some(board) = board else {
        if mirror == 1 && param.places.kind == PlaceKind::List {
            image.reverse();
        }
        return (mirror < 2).then_some(());
    };
    (mirror < 4 || board.rows == board.cols).then_some(())?;
    let reflected = |Cell { row, col }| {
        let col = if mirror & 1 == 0 {
            col
        } else {
            board.cols - 1 - col
        };
        let row = if mirror & 2 == 0 {
            row
        } else {
            board.rows - 1 - row
        };
        if mirror & 4 == 0 {
            Cell { row, col }
        } else {
            Cell { row: col, col: row }
        }
    };
    for (place, item) in items.iter().enumerate() {
        let to = param
            .cells
            .as_ref()
            .map_or(Some(place), |cells| param.place_of(reflected(cells[place])))?;
        image[to] = match item {
            Value::Cell(cell) => Value::Cell(reflected(*cell)),
            _ => item.clone(),
        };
    }
    Some(())
}

/// Those of two labels that make one level the other, if any do. A number is taken for a label
/// only where several places hold it, as they do a colour.
fn exchanges(from: &[Value], to: &[Value], family: &LevelFamily) -> Option<Vec<Transform>> {
    let mut exchanges = Vec::new();
    for (index, param) in family.params.iter().enumerate() {
        let (from, to) = (&from[param.range.clone()], &to[param.range.clone()]);
        let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
        for (a, b) in from.iter().zip(to) {
            let is_new = !forward.contains_key(a);
            if *forward.entry(a).or_insert(b) != b || *backward.entry(b).or_insert(a) != a {
                return None;
            }
            if is_new && a != b {
                let is_label = match param.places.item_type {
                    Type::Char | Type::Enum(_) => true,
                    Type::Int => from.iter().filter(|it| *it == a).count() > 1,
                    _ => false,
                };
                is_label.then_some(())?;
                exchanges.push(Transform::Exchange(
                    index,
                    [a.min(b).clone(), a.max(b).clone()],
                ));
            }
        }
    }
    Some(exchanges)
}
