//! A variable whose values all differ and are only rearranged, and the ways of a few at a time.

use std::collections::VecDeque;

use super::SlotTable;
use crate::analysis::ground::{Ground, Slots};
use crate::analysis::{Token, travellers};
use crate::compile::layout::BitField;
use crate::search::Control;

pub const NOWHERE: u8 = u8::MAX;
pub const MOST_PIECES_TOGETHER: usize = 6;

/// Its slots are numbered from 0, as *places*.
pub struct Pieces {
    pub places: PlaceFields,
    /// In the order of their homes.
    pub pieces: Vec<WantedValue>,
    /// The most that a move carries.
    pub carried: usize,
}

/// They all store values in the same way.
#[derive(Clone)]
pub struct PlaceFields(pub Vec<BitField>);

/// A value that the goal wants in one place.
pub struct WantedValue {
    pub stored: u8,
    pub home: u8,
    /// For each rule and place: where it was before, if the rule allows it there.
    earlier: Vec<u8>,
    /// For each place, the rules that bring it there.
    arrivals: Vec<Vec<u32>>,
}

impl PlaceFields {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Notes the place of each stored value.
    #[inline]
    pub fn locate(&self, state: &[u64], place_of: &mut [u8; 256]) {
        let mask = self.0[0].mask();
        for (place, field) in (0..).zip(&self.0) {
            place_of[usize::from((state[field.word] >> field.shift & mask) as u8)] = place;
        }
    }
}

impl Pieces {
    pub fn new(tokens: &[Token], [moves, goal]: [&Ground; 2], slots: &Slots) -> Option<Self> {
        const MOST_ENTRIES: usize = 1 << 23;
        let ((tokens, carried), [case]) = (travellers(tokens)?, &goal.rules[..]) else {
            return None;
        };
        let group = Vec::from_iter(tokens[0].homes.iter().map(|it| it.0));
        let places = Vec::from_iter(group.iter().map(|&it| slots.places[it].clone()));
        let is_uniform = places
            .iter()
            .all(|it| it.stores_like(&places[0]) && it.max < 256);
        let entries = tokens.len() * moves.rules.len() * group.len();
        (is_uniform && group.len() < NOWHERE.into() && entries <= MOST_ENTRIES).then_some(())?;
        let (count, mut origins) = (group.len(), Vec::new());
        for rule in &moves.rules {
            let (first, place) = (origins.len(), |slot| group.partition_point(|&it| it < slot));
            origins.extend(0..count as u8);
            for (from, to) in rule.rearrangement(&group, slots)? {
                origins[first + place(to)] = place(from) as u8;
            }
        }
        let piece = |token: &&Token| {
            let stored = token.homes[0].1;
            let mut homes =
                (0..count).filter(|&it| case.region.pinned(group[it], slots) == Some(stored));
            let home = homes.next().filter(|_| homes.next().is_none())?;
            let allowed = |(entry, &from): (usize, &u8)| {
                let region = &moves.rules[entry / count].region;
                if region.allows(group[usize::from(from)], stored, slots) {
                    from
                } else {
                    NOWHERE
                }
            };
            let earlier = Vec::from_iter(origins.iter().enumerate().map(allowed));
            let brings = |rule: u32, place: usize| {
                ![NOWHERE, place as u8].contains(&earlier[rule as usize * count + place])
            };
            let into = |place| {
                (0..moves.rules.len() as u32)
                    .filter(|&it| brings(it, place))
                    .collect()
            };
            Some(WantedValue {
                stored: stored as u8,
                home: home as u8,
                arrivals: (0..count).map(into).collect(),
                earlier,
            })
        };
        let mut pieces = Vec::from_iter(tokens.iter().filter_map(piece));
        pieces.sort_by_key(|it| it.home);
        (pieces.len() > 1).then_some(Self {
            places: PlaceFields(places),
            pieces,
            carried,
        })
    }

    /// About the steps that it takes to measure patterns of this size for all the pieces.
    pub fn work(&self, size: usize) -> usize {
        let arrivals: usize = self
            .pieces
            .iter()
            .flat_map(|it| &it.arrivals)
            .map(Vec::len)
            .sum();
        (self.places.len().saturating_pow(size as u32 - 1)).saturating_mul(arrivals)
    }

    /// The moves that take some pieces home, whatever else is in the way. They are indexed by the
    /// pieces' places as digits, the first piece's the highest.
    pub fn distances(&self, pattern: &[&WantedValue], control: &Control) -> Option<Vec<u8>> {
        let count = self.places.len();
        let index = |placing: &[u8]| {
            (placing.iter().take(pattern.len())).fold(0, |all, &it| all * count + usize::from(it))
        };
        let mut table = vec![NOWHERE; count.pow(pattern.len() as u32)];
        let home: [u8; MOST_PIECES_TOGETHER] =
            std::array::from_fn(|it| pattern.get(it).map_or(0, |it| it.home));
        let (mut queue, mut deepest) = (VecDeque::from([(home, 0u8)]), 0);
        table[index(&home)] = 0;
        while let Some((placing, depth)) = queue.pop_front() {
            if depth > deepest {
                deepest = depth;
                control.check().ok()?;
            }
            for (piece, place) in pattern.iter().zip(placing) {
                for &rule in &piece.arrivals[usize::from(place)] {
                    let (mut before, mut at, mut is_possible) = (placing, 0, depth + 1 < NOWHERE);
                    for (place, piece) in before.iter_mut().zip(pattern) {
                        *place = piece.earlier[rule as usize * count + usize::from(*place)];
                        (at, is_possible) = (
                            at * count + usize::from(*place),
                            is_possible & (*place != NOWHERE),
                        );
                    }
                    if is_possible && table[at] == NOWHERE {
                        table[at] = depth + 1;
                        queue.push_back((before, depth + 1));
                    }
                }
            }
        }
        table.iter_mut().for_each(|it| *it = (*it).min(deepest + 1));
        Some(table)
    }

    /// For each piece, its distances alone.
    pub fn lone_distances(&self, control: &Control) -> Option<Vec<Vec<u8>>> {
        self.pieces
            .iter()
            .map(|it| self.distances(&[it], control))
            .collect()
    }

    /// The squares of the pieces' distances, less where they have a choice of ways. On a grid those
    /// are the squares of the straight lines.
    pub fn squared_lines(&self, control: &Control) -> Option<SlotTable> {
        let count = self.places.len();
        let of_piece = |(piece, distances): (&WantedValue, Vec<u8>)| {
            let mut places = Vec::from_iter(0..count);
            places.sort_by_key(|&it| distances[it]);
            // For each place, those that lie on its shortest ways home.
            let mut between = vec![[0u128; 2]; count];
            for to in places {
                between[to][to / 128] |= 1 << (to % 128);
                let origins = piece.arrivals[to]
                    .iter()
                    .map(|&rule| usize::from(piece.earlier[rule as usize * count + to]));
                for from in origins.filter(|&it| distances[it] > distances[to]) {
                    between[from] = [0, 1].map(|half| between[from][half] | between[to][half]);
                }
            }
            let term = |(&distance, between): (&u8, &[u128; 2])| {
                let distance = f32::from(distance);
                let spare =
                    (between[0].count_ones() + between[1].count_ones()) as f32 - distance - 1.0;
                (distance * distance - 2.0 * spare.max(0.0)).max(distance)
            };
            (
                piece.stored,
                Vec::from_iter(distances.iter().zip(&between).map(term)),
            )
        };
        let blank = |place: &BitField| (place.clone(), vec![0.0; place.max as usize + 1]);
        let mut table = Vec::from_iter(self.places.0.iter().map(blank));
        for (stored, terms) in self
            .pieces
            .iter()
            .zip(self.lone_distances(control)?)
            .map(of_piece)
        {
            (table.iter_mut().zip(terms))
                .for_each(|(place, term)| place.1[usize::from(stored)] = term);
        }
        Some(SlotTable(table))
    }
}
