//! The pieces of one param: how many there are of each kind, and where they fit.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::ItemId;
use super::legend::LevelLegend;
use super::squares::step;
use crate::lang::check::{PlaceRow, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Cell, Offset, Set, Value};

pub struct PieceSet {
    pub empty: ItemId,
    pub kinds: Vec<PieceKind>,
    /// Two items, and the one that stands for both.
    overlays: Vec<[ItemId; 3]>,
    /// The items that stay where they are, though pieces may come to overlay them.
    pinned: Vec<ItemId>,
    /// For each item that is a piece, its place in `kinds`.
    kinds_of_items: FxHashMap<ItemId, usize>,
}

pub struct PieceKind {
    pub item: ItemId,
    /// How many there may be, in ascending order.
    pub counts: Vec<usize>,
    /// The first of the kinds of which there are as many as of this one.
    pub group: usize,
    /// For a shape: each way that it can be turned, with the places of each position. Else empty.
    pub turns: Vec<Vec<Vec<usize>>>,
    /// Whether moving it changes nothing but the start.
    pub is_carried: bool,
}

#[derive(Clone)]
pub struct PlacedPiece {
    /// A place in `PieceSet::kinds`.
    pub kind: usize,
    pub places: Vec<usize>,
}

impl PieceSet {
    /// Adds to `items` those that the level lacks.
    pub fn new(
        places: &PlaceRow,
        cells: Option<&[Cell]>,
        legend: &LevelLegend,
        items: &mut IndexSet<Value>,
    ) -> Result<Self, Diagnostic> {
        let mut id = |item: &Value| items.insert_full(item.clone()).0 as ItemId;
        let mut set = Self {
            empty: id(&legend.empty),
            kinds: Vec::new(),
            overlays: legend
                .overlays
                .iter()
                .map(|it| it.each_ref().map(&mut id))
                .collect(),
            pinned: legend.pinned.iter().map(&mut id).collect(),
            kinds_of_items: FxHashMap::default(),
        };
        let own = Vec::from_iter(places.items.iter().map(&mut id));
        let mut present = IndexMap::<ItemId, Vec<usize>>::new();
        for &place in &legend.free {
            let pieces = set.parts(own[place]).filter(|it| !set.pinned.contains(it));
            pieces.for_each(|it| present.entry(it).or_default().push(place));
        }
        for (item, squares) in present {
            let is_shape = legend.shapes.iter().any(|it| id(it) == item);
            let kind = set.kind_of(item);
            set.kinds[kind].counts = vec![if is_shape { 1 } else { squares.len() }];
            if let Some(cells) = cells.filter(|_| is_shape) {
                set.kinds[kind].turns =
                    turns(&squares, cells, &legend.free, places.declared.is_upright);
            }
        }
        let mut counted = BTreeSet::new();
        for allowance in &places.declared.allowances {
            let items = Vec::from_iter(allowance.items.iter().map(&mut id));
            let allowed = match items.iter().all(|&it| counted.insert(it)) {
                true => set.allow(
                    &items,
                    allowance.like.as_ref().map(&mut id),
                    &allowance.counts,
                    legend.free.len(),
                ),
                false => Err("it counts a piece that is counted already".into()),
            };
            allowed.map_err(|reason| {
                Diagnostic::error(codes::CANNOT_VARY, "this `allow` cannot apply")
                    .with_label(allowance.span, reason)
            })?;
        }
        Ok(set)
    }

    /// Lets there be equally many of each of these items, or says why not.
    fn allow(
        &mut self,
        items: &[ItemId],
        like: Option<ItemId>,
        counts: &Set,
        room: usize,
    ) -> Result<(), String> {
        if items.iter().any(|&item| self.parts(item).ne([item])) {
            return Err("it counts what is empty or an overlay, and not a piece".into());
        }
        let kinds = Vec::from_iter(items.iter().map(|&it| self.kind_of(it)));
        if let Some(like) = like {
            let model = self
                .kinds
                .iter()
                .find(|it| it.item == like && !it.turns.is_empty());
            let turns = model
                .ok_or("what follows `like` is no shape that is free to move")?
                .turns
                .clone();
            if kinds.iter().any(|&it| !self.kinds[it].counts.is_empty()) {
                return Err("`like` is for pieces that the level lacks".into());
            }
            kinds
                .iter()
                .for_each(|&it| self.kinds[it].turns.clone_from(&turns));
        }
        let has_shape = kinds.iter().any(|&it| !self.kinds[it].turns.is_empty());
        let most = if has_shape { 1 } else { room };
        let counts =
            Vec::from_iter((0..=most).filter(|&it| counts.contains(&Value::Int(it as i64))));
        if counts.is_empty() {
            return Err(format!("there can be only from 0 to {most}"));
        }
        for &kind in &kinds {
            (self.kinds[kind].counts, self.kinds[kind].group) = (counts.clone(), kinds[0]);
        }
        Ok(())
    }

    fn kind_of(&mut self, item: ItemId) -> usize {
        *self.kinds_of_items.entry(item).or_insert_with(|| {
            self.kinds.push(PieceKind {
                item,
                counts: Vec::new(),
                group: self.kinds.len(),
                turns: Vec::new(),
                is_carried: false,
            });
            self.kinds.len() - 1
        })
    }

    /// What is left of an item without its pieces.
    pub fn bare(&self, item: ItemId) -> ItemId {
        (self.parts(item).find(|it| self.pinned.contains(it))).unwrap_or(self.empty)
    }

    /// The pieces that an item stands for.
    pub fn parts(&self, item: ItemId) -> impl Iterator<Item = ItemId> + use<> {
        let parts = match self.overlays.iter().find(|it| it[2] == item) {
            Some(&[a, b, _]) => [Some(a), Some(b)],
            None => [Some(item).filter(|&it| it != self.empty), None],
        };
        parts.into_iter().flatten()
    }

    pub fn places_of<'s>(
        &'s self,
        item: ItemId,
        level: &'s [ItemId],
        free: &'s [usize],
    ) -> impl Iterator<Item = usize> + 's {
        (free.iter().copied()).filter(move |&it| self.parts(level[it]).any(|part| part == item))
    }

    /// What a place holds once a piece is put on it, if there is room.
    #[inline]
    pub fn covered(&self, under: ItemId, piece: ItemId) -> Option<ItemId> {
        if under == self.empty {
            return Some(piece);
        }
        let is_pair = |it: &&[ItemId; 3]| it[..2] == [under, piece] || it[..2] == [piece, under];
        self.overlays.iter().find(is_pair).map(|it| it[2])
    }

    pub fn fits(&self, level: &[ItemId], kind: usize, places: &[usize]) -> bool {
        (places.iter()).all(|&it| self.covered(level[it], self.kinds[kind].item).is_some())
    }

    /// Does nothing unless there is room.
    pub fn put(&self, level: &mut [ItemId], kind: usize, places: &[usize]) -> bool {
        let fits = self.fits(level, kind, places);
        for &place in places.iter().filter(|_| fits) {
            level[place] = self
                .covered(level[place], self.kinds[kind].item)
                .unwrap_or(level[place]);
        }
        fits
    }

    pub fn lift(&self, level: &mut [ItemId], kind: usize, places: &[usize]) {
        for &place in places {
            let mut others = self
                .parts(level[place])
                .filter(|&it| it != self.kinds[kind].item);
            level[place] = others.next().unwrap_or(self.empty);
        }
    }

    /// The pieces on the free places of a level, kind by kind.
    pub fn of(&self, level: &[ItemId], free: &[usize]) -> Vec<PlacedPiece> {
        let mut places_of_kinds = vec![Vec::new(); self.kinds.len()];
        for &place in free {
            let kinds = self
                .parts(level[place])
                .filter_map(|it| self.kinds_of_items.get(&it));
            kinds.for_each(|&kind| places_of_kinds[kind].push(place));
        }
        let mut pieces = Vec::new();
        for ((kind, described), places) in self.kinds.iter().enumerate().zip(places_of_kinds) {
            let size = if described.turns.is_empty() {
                1
            } else {
                places.len().max(1)
            };
            pieces.extend(places.chunks(size).map(|it| PlacedPiece {
                kind,
                places: it.to_vec(),
            }));
        }
        pieces
    }

    pub fn allows(&self, level: &[ItemId], free: &[usize]) -> bool {
        let (pieces, mut counts) = (self.of(level, free), vec![0; self.kinds.len()]);
        pieces.iter().for_each(|it| counts[it.kind] += 1);
        let is_known =
            |item| self.kinds_of_items.contains_key(&item) || self.pinned.contains(&item);
        free.iter()
            .flat_map(|&it| self.parts(level[it]))
            .all(is_known)
            && (self.kinds.iter().zip(&counts))
                .all(|(kind, count)| kind.counts.contains(count) && counts[kind.group] == *count)
            && pieces
                .iter()
                .all(|it| self.kinds[it.kind].turn_of(&it.places).is_some())
    }
}

impl PieceKind {
    /// Which way a piece on these places is turned, unless it has another shape.
    pub fn turn_of(&self, places: &[usize]) -> Option<usize> {
        match self.turns.is_empty() {
            true => Some(0),
            false => self
                .turns
                .iter()
                .position(|turn| turn.iter().any(|it| it == places)),
        }
    }

    /// The places of each position of a piece that is turned so.
    pub fn positions<'s>(
        &'s self,
        turn: usize,
        free: &'s [usize],
    ) -> impl Iterator<Item = &'s [usize]> {
        let of_shape = self.turns.get(turn);
        let singles = if of_shape.is_some() { &[] } else { free };
        (of_shape.into_iter().flatten().map(Vec::as_slice)).chain(singles.chunks(1))
    }
}

/// Every position on the free places of a shape and its quarter turns.
fn turns(
    squares: &[usize],
    cells: &[Cell],
    free: &[usize],
    is_upright: bool,
) -> Vec<Vec<Vec<usize>>> {
    let mut outline = Vec::from_iter(squares.iter().map(|&it| cells[it].minus(cells[squares[0]])));
    let mut outlines = IndexSet::new();
    for _ in 0..if is_upright { 1 } else { 4 } {
        outline.sort();
        let first = outline[0];
        outlines.insert(Vec::from_iter(
            outline
                .iter()
                .map(|it| Offset::new(it.row - first.row, it.col - first.col)),
        ));
        outline
            .iter_mut()
            .for_each(|it| *it = Offset::new(it.col, -it.row));
    }
    let place = |first: Cell, by: &Offset| {
        let place = cells.binary_search(&step(first, *by)?).ok()?;
        free.binary_search(&place).ok().map(|_| place)
    };
    let positions = |outline: &Vec<Offset>| {
        let position = |&first: &usize| outline.iter().map(|by| place(cells[first], by)).collect();
        Vec::from_iter(free.iter().filter_map(position))
    };
    outlines
        .iter()
        .map(positions)
        .filter(|it| !it.is_empty())
        .collect()
}
