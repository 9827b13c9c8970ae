//! The levels that may be made of an instance: what they hold, and which of its places they keep.
//!
//! A candidate is an `ItemId` for each place of each varied param.

mod carrying;
mod enumerator;
mod legend;
mod mutation;
mod pieces;
mod squares;
mod watching;

use std::ops::Range;

use indexmap::IndexSet;

use pieces::{PieceKind, PieceSet};

use crate::lang::check::{PlaceKind, PlaceRow, Variation};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Cell, Instance, Printer, Value};

/// A place in `ParamFamily::items`.
pub type ItemId = u32;

pub struct LevelFamily {
    pub params: Vec<ParamFamily>,
    /// The instance's own level, which a `vary` may leave out of the family.
    pub own: Vec<ItemId>,
}

pub struct ParamFamily {
    pub places: PlaceRow,
    /// Where those stand in a candidate.
    pub range: Range<usize>,
    /// Their cells, in ascending order, if they are on the board.
    pub cells: Option<Vec<Cell>>,
    items: IndexSet<Value>,
    /// The places that are not fixed, in ascending order.
    free: Vec<usize>,
    /// Whether the empty item of `pieces` stands for nothing, rather than being merely the commonest.
    has_blank: bool,
    has_outer_wall: bool,
    pieces: PieceSet,
    /// If present, each free place holds any of the first so many items, and pieces are not moved.
    choices: Option<ItemId>,
    /// Whether those choices change nothing but the start.
    are_choices_carried: bool,
}

/// What was made of a param, for people to see that it is what they meant.
#[derive(Clone, Debug)]
pub struct FamilyOutline {
    pub param: String,
    /// Those that are not fixed.
    pub places: usize,
    /// How many values each may hold, unless what they hold is rearranged.
    pub choices: Option<u32>,
    pub is_set: bool,
    pub grid: Option<GridOutline>,
}

#[derive(Clone, Debug)]
pub struct GridOutline {
    pub has_outer_wall: bool,
    pub empty: String,
    pub pieces: Vec<PieceOutline>,
}

#[derive(Clone, Debug)]
pub struct PieceOutline {
    pub name: String,
    /// How many there may be, in ascending order.
    pub counts: Vec<usize>,
    pub is_shape: bool,
}

/// A level without one of its pieces.
pub struct Removal {
    /// A place in `LevelFamily::params`.
    pub param: usize,
    pub piece: Value,
    /// The first place that it was on.
    pub place: usize,
    pub items: Vec<Value>,
}

/// Of each piece of the instance's own level, in the order of their places, unless there are too many.
pub fn removals(variation: &Variation, most: usize) -> Vec<Removal> {
    let Ok(family) = LevelFamily::new(variation) else {
        return Vec::new();
    };
    let mut removals = Vec::from_iter(family.removals(&family.own).take(most + 1));
    removals.sort_by_key(|it| (it.param, it.place));
    if removals.len() > most {
        Vec::new()
    } else {
        removals
    }
}

impl LevelFamily {
    pub fn new(variation: &Variation) -> Result<Self, Diagnostic> {
        let (mut params, mut own) = (Vec::new(), Vec::new());
        for places in &variation.places {
            params.push(ParamFamily::new(places.clone(), &variation.own, &mut own)?);
        }
        Ok(Self { params, own })
    }

    pub fn items<'s>(&'s self, level: &'s [ItemId]) -> impl Iterator<Item = Value> + 's {
        self.params.iter().flat_map(|param| {
            let item = |&id: &ItemId| param.item(id).clone();
            level[param.range.clone()].iter().map(item)
        })
    }

    pub fn contains(&self, level: &[ItemId]) -> bool {
        self.params.iter().all(|param| {
            let (level, own) = (&level[param.range.clone()], &self.own[param.range.clone()]);
            let keeps = |place| level[place] == own[place] || param.is_free(place);
            (0..level.len()).all(keeps)
                && match param.choices {
                    Some(choices) => param.free.iter().all(|&it| level[it] < choices),
                    None => {
                        param.pieces.allows(level, &param.free)
                            && level
                                .iter()
                                .zip(own)
                                .all(|(&a, &b)| param.pieces.bare(a) == param.pieces.bare(b))
                    }
                }
        })
    }

    pub fn is_all_fixed(&self) -> bool {
        self.params.iter().all(|it| it.free.is_empty())
    }

    pub fn has_pieces(&self) -> bool {
        (self.params.iter()).any(|it| it.has_blank || it.places.kind == PlaceKind::List)
    }

    /// Where a list has no blank, a piece is an element, and without it the list is shorter.
    pub fn removals<'s>(&'s self, level: &'s [ItemId]) -> impl Iterator<Item = Removal> + 's {
        self.params
            .iter()
            .enumerate()
            .flat_map(move |(index, param)| {
                let (own, range) = (&level[param.range.clone()], &param.range);
                let pieces = param.has_blank.then(|| param.pieces.of(own, &param.free));
                let lifted = pieces.into_iter().flatten().map(|piece| {
                    let mut rest = level.to_vec();
                    param
                        .pieces
                        .lift(&mut rest[range.clone()], piece.kind, &piece.places);
                    (
                        param.pieces.kinds[piece.kind].item,
                        piece.places[0],
                        self.items(&rest).collect(),
                    )
                });
                let is_list = !param.has_blank && param.places.kind == PlaceKind::List;
                let dropped = param.free.iter().filter(move |_| is_list).map(|&place| {
                    let mut items = Vec::from_iter(self.items(level));
                    items[range.start + place] = Value::Undefined;
                    (own[place], place, items)
                });
                lifted
                    .chain(dropped)
                    .map(move |(piece, place, items)| Removal {
                        param: index,
                        piece: param.item(piece).clone(),
                        place,
                        items,
                    })
            })
    }
}

impl ParamFamily {
    /// Appends the param's own value to `level`.
    fn new(places: PlaceRow, own: &Instance, level: &mut Vec<ItemId>) -> Result<Self, Diagnostic> {
        let (cells, declared) = (places.cells(), &places.declared);
        let reading = legend::read(&places, cells.as_deref(), own);
        let is_one_level = declared.allowances.is_empty()
            && (reading.free.windows(2)).all(|it| places.items[it[0]] == places.items[it[1]]);
        let values = match &declared.values {
            None if is_one_level => Some(
                places
                    .domain
                    .as_ref()
                    .ok_or_else(|| places.needs_domain())?,
            ),
            values => values.as_ref(),
        };
        let mut items = IndexSet::from_iter(values.into_iter().flat_map(|it| it.iter()));
        let choices = values.map(|_| items.len() as ItemId);
        let start = level.len();
        level.extend((places.items.iter()).map(|it| items.insert_full(it.clone()).0 as ItemId));
        let pieces = PieceSet::new(&places, cells.as_deref(), &reading, &mut items)?;
        Ok(Self {
            places,
            range: start..level.len(),
            cells,
            items,
            has_blank: reading.is_blank,
            has_outer_wall: reading.has_outer_wall,
            free: reading.free,
            pieces,
            choices,
            are_choices_carried: false,
        })
    }

    pub fn outline(&self, printer: Printer) -> FamilyOutline {
        let name = |item| printer.quoted(self.item(item), &self.places.item_type);
        let piece = |kind: &PieceKind| PieceOutline {
            name: name(kind.item),
            counts: kind.counts.clone(),
            is_shape: !kind.turns.is_empty(),
        };
        FamilyOutline {
            param: self.places.name.clone(),
            places: self.free.len(),
            choices: self.choices,
            is_set: self.places.kind == PlaceKind::Set,
            grid: self.places.is_grid().then(|| GridOutline {
                has_outer_wall: self.has_outer_wall,
                empty: name(self.pieces.empty),
                pieces: self.pieces.kinds.iter().map(piece).collect(),
            }),
        }
    }

    fn item(&self, id: ItemId) -> &Value {
        &self.items[id as usize]
    }

    fn is_free(&self, place: usize) -> bool {
        self.free.binary_search(&place).is_ok()
    }

    pub fn place_of(&self, cell: Cell) -> Option<usize> {
        self.cells.as_ref()?.binary_search(&cell).ok()
    }
}
