//! What the items of a level stand for, where its `vary` does not say: walls, blanks, shapes and overlays.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use super::squares::{Squares, border, flood, is_connected, step};
use super::watching::{Cohesion, FirstStates};
use crate::lang::check::{Mention, PlaceKind, PlaceRow};
use crate::lang::model::{Cell, Instance, Offset, Type, Value};

/// A border is an outer wall if so much of it is wall.
const WALLED_SHARE: f64 = 0.75;

pub struct LevelLegend {
    /// The places that are not fixed.
    pub free: Vec<usize>,
    /// What a free place holds when no piece is on it.
    pub empty: Value,
    /// Whether that stands for nothing, rather than being merely the commonest item.
    pub is_blank: bool,
    /// The items whose squares are one piece.
    pub shapes: Vec<Value>,
    /// Two items, and the one that stands for both.
    pub overlays: Vec<[Value; 3]>,
    /// The items that are fixed, on places that are not.
    pub pinned: Vec<Value>,
    pub has_outer_wall: bool,
}

pub fn read(places: &PlaceRow, cells: Option<&[Cell]>, own: &Instance) -> LevelLegend {
    let declared = &places.declared;
    let is_grid = places.is_grid();
    let mut squares = BTreeMap::<&Value, Squares>::new();
    for (item, &cell) in places
        .items
        .iter()
        .zip(cells.filter(|_| is_grid).unwrap_or_default())
    {
        squares.entry(item).or_default().insert(cell);
    }
    let all = Squares::from_iter(squares.values().flatten().copied());
    let first_states = LazyCell::new(|| FirstStates::of(own));
    // Open floor may fill the border too, but then there is no other floor, or the moves go there.
    let encloses = |item: &Value| {
        let has_floor =
            (squares.iter()).any(|it| *it.0 != item && (looks_blank(it.0) || it.1.len() > 1));
        let own = &squares[item];
        has_floor && border(&all).is_subset(own) && !first_states.change_on(own)
    };
    let is_wall = |item: &Value| {
        declared.empty.as_ref() != Some(item)
            && (places.holes.contains(item)
                || *item == Value::Char('#')
                || !is_usual_blank(item, places) && encloses(item))
    };
    let walls = BTreeSet::from_iter(squares.keys().copied().filter(|it| is_wall(it)));
    let outer_wall = outer_wall(&squares, &walls, &all);
    let mut fixed = BTreeSet::from_iter(declared.fixed.iter().cloned());
    fixed.extend(outer_wall.iter().copied().map(Value::Cell));
    let mut free =
        Vec::from_iter((0..places.keys.len()).filter(|&it| !fixed.contains(&places.keys[it])));
    let (empty, is_blank) = empty(places, &free, &walls);
    squares.retain(|item, _| **item != empty && !walls.contains(item));
    let shapes =
        (declared.shapes.clone()).unwrap_or_else(|| shapes(&squares, places, &first_states));
    let overlays = match declared.overlays.is_empty() && is_grid {
        true => overlays(&places.mentions, &empty, &shapes),
        false => declared.overlays.clone(),
    };
    let is_named = |item: &Value| is_grid && places.item_type != Type::Cell && fixed.contains(item);
    // More of such an item may come and go, so it is its present squares that are fixed.
    let is_counted = |item: &Value| declared.allowances.iter().any(|it| it.items.contains(item));
    let can_be_overlaid = |item: &Value| {
        declared.values.is_none()
            && !is_counted(item)
            && overlays
                .iter()
                .any(|it| it[..2].contains(item) && !it[..2].iter().all(is_named))
    };
    let stays = |item: &Value| {
        let mut own = squares.get(item).into_iter().flatten();
        // A shape stays where it is if any of its squares does.
        shapes.contains(item) && own.any(|&it| fixed.contains(&Value::Cell(it)))
            || is_named(item) && !can_be_overlaid(item)
            || overlays.iter().any(|it| {
                it[2] == *item
                    && (it[..2].iter().all(is_named)
                        || it[..2].iter().any(|it| is_named(it) && is_counted(it)))
            })
    };
    free.retain(|&it| !stays(&places.items[it]));
    LevelLegend {
        pinned: declared
            .fixed
            .iter()
            .filter(|it| is_named(it) && !is_counted(it) && **it != empty)
            .cloned()
            .collect(),
        has_outer_wall: !outer_wall.is_empty(),
        overlays,
        free,
        empty,
        is_blank: is_blank || is_grid,
        shapes,
    }
}

fn is_located(item: &Value, places: &PlaceRow) -> bool {
    (places.mentions.iter()).any(|it| it.locates && it.values.contains(item))
}

fn looks_blank(item: &Value) -> bool {
    matches!(
        item,
        Value::Char(' ' | '.' | '-' | '_') | Value::Int(0) | Value::Bool(false)
    )
}

/// It is often written for an empty square, and the rules do not look for it.
fn is_usual_blank(item: &Value, places: &PlaceRow) -> bool {
    (looks_blank(item) || places.is_grid() && matches!(item, Value::Char('o' | '0')))
        && !is_located(item, places)
}

fn empty(places: &PlaceRow, free: &[usize], walls: &BTreeSet<&Value>) -> (Value, bool) {
    if places.kind == PlaceKind::Set {
        return (Value::Bool(false), true);
    }
    if let Some(declared) = &places.declared.empty {
        return (declared.clone(), true);
    }
    let mut counts = BTreeMap::<&Value, usize>::new();
    free.iter()
        .for_each(|&it| *counts.entry(&places.items[it]).or_default() += 1);
    let likeliest = counts.into_iter().max_by_key(|&(item, count)| {
        (
            !walls.contains(item),
            is_usual_blank(item, places),
            looks_blank(item),
            count,
        )
    });
    let item = likeliest.map_or_else(Value::default, |it| it.0.clone());
    let is_blank = looks_blank(&item) && places.kind != PlaceKind::Single;
    (item, is_blank)
}

/// The wall that encloses the level, with whatever lies outside it.
fn outer_wall(
    squares: &BTreeMap<&Value, Squares>,
    walls: &BTreeSet<&Value>,
    all: &Squares,
) -> Squares {
    let wall = Squares::from_iter(walls.iter().flat_map(|it| &squares[it]).copied());
    let spaces = squares.get(&Value::Char(' ')).cloned().unwrap_or_default();
    let rim = border(all);
    let blank = flood(&rim & &spaces, &spaces);
    if walls.contains(&Value::Char(' ')) {
        return blank;
    }
    let is_sealed = flood(blank.clone(), &(all - &wall)) == blank && &blank | &wall != *all;
    let outside = if is_sealed && !wall.is_empty() {
        blank
    } else {
        Squares::new()
    };
    let closed = rim
        .iter()
        .filter(|it| wall.contains(it) || outside.contains(it));
    if (closed.count() as f64) < WALLED_SHARE * rim.len() as f64 {
        return Squares::new();
    }
    let beside = |cell: Cell| {
        [Offset::ORTHOGONAL, Offset::DIAGONAL]
            .into_iter()
            .flatten()
            .filter_map(move |it| step(cell, it))
    };
    let is_outer =
        |cell: &&Cell| rim.contains(cell) || beside(**cell).any(|it| outside.contains(&it));
    wall.iter()
        .filter(is_outer)
        .chain(&outside)
        .copied()
        .collect()
}

/// Equal items that touch may be many pieces, or terrain. They are a shape if the moves keep them
/// together, or if the picture names each piece with an item of its own.
fn shapes(
    squares: &BTreeMap<&Value, Squares>,
    places: &PlaceRow,
    first_states: &impl Deref<Target = FirstStates>,
) -> Vec<Value> {
    let touching = squares
        .iter()
        .filter(|it| it.1.len() > 1 && is_connected(it.1));
    let cohesions =
        BTreeMap::from_iter(touching.map(|(&item, own)| (item, first_states.cohesion(item, own))));
    let is_name = |item: &Value| !is_located(item, places) && !looks_blank(item);
    let any_name_is = |cohesion| {
        cohesions
            .iter()
            .any(|(item, it)| is_name(item) && *it == cohesion)
    };
    let are_told_apart = || {
        (places.mentions.iter()).any(|it| it.locates && it.values.is_empty())
            || (cohesions.keys().filter(|it| is_name(it)))
                .all(|it| first_states.have_entry_on(&squares[it]))
    };
    let has_names = (squares.iter()).all(|(item, own)| !is_name(item) || is_connected(own))
        && !any_name_is(Cohesion::Apart)
        && (any_name_is(Cohesion::Together) || any_name_is(Cohesion::Unseen) && are_told_apart());
    let is_shape = |item: &Value| match cohesions[item] {
        Cohesion::Together => true,
        Cohesion::Apart => false,
        Cohesion::Unseen => {
            has_names
                && (!is_located(item, places)
                    || matches!(item, Value::Char(it) if it.is_uppercase()))
        }
    };
    cohesions
        .keys()
        .copied()
        .filter(|it| is_shape(it))
        .cloned()
        .collect()
}

/// An item stands for two others if the rules look for it just where they look for either.
fn overlays(mentions: &[Mention], empty: &Value, shapes: &[Value]) -> Vec<[Value; 3]> {
    let mut roles = BTreeMap::<&Value, BTreeSet<usize>>::new();
    for (index, mention) in mentions
        .iter()
        .enumerate()
        .filter(|it| !it.1.values.contains(empty))
    {
        for item in mention.values.iter().filter(|it| !shapes.contains(it)) {
            roles.entry(item).or_default().insert(index);
        }
    }
    let mut overlays = Vec::<[Value; 3]>::new();
    let is_simple = |it: &(&&Value, &BTreeSet<usize>)| {
        !roles
            .values()
            .any(|other| other.len() < it.1.len() && other.is_subset(it.1))
    };
    let simple = Vec::from_iter(roles.iter().filter(is_simple));
    for (place, (a, of_a)) in simple.iter().enumerate() {
        for (b, of_b) in simple[..place].iter().filter(|it| it.1.is_disjoint(of_a)) {
            let of_both = *of_a | *of_b;
            let both = roles.iter().find(|it| *it.1 == of_both);
            let both = both.filter(|it| overlays.iter().all(|known| known[2] != **it.0));
            overlays.extend(both.map(|it| [**a, **b, *it.0].map(Value::clone)));
        }
    }
    overlays
}
