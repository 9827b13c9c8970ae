//! Finds groups of atoms that move independently of each other, and a move table for each.
//!
//! An atom belongs with those that decide its new value. A condition that reads several groups
//! need not join them: its rule is split into one for each value of an atom that it reads.

use rustc_hash::FxHashMap;

use super::atoms::{Atomic, AtomicRule};
use super::columns::Columns;
use super::union_find::UnionFind;
use crate::compile::layout::Layout;
use crate::compile::lower::Rules;
use crate::compile::lower::graph::NodeId;
use crate::search::factored::{ILLEGAL, Product, ProductRule};

const MOST_CASES_OF_A_RULE: u64 = 64;
const MOST_RULES: usize = 4096;
/// Of one group, reachable or not.
const MOST_COMBINATIONS: u64 = 1 << 24;
/// In entries of all the tables.
const MOST_WORK: usize = 1 << 21;
const MOST_STATES: u64 = 1 << 32;

/// A space as a product. Its states are of one word.
pub struct Factored {
    pub product: Product,
    /// For each factor and coordinate, its bits of a packed state.
    pub bits: Vec<Vec<u64>>,
    /// Where the goal asks something of each factor by itself: the coordinates that each allows.
    pub goal: Option<Vec<Vec<u32>>>,
}

/// A rule for those states in which some atoms have certain values.
struct RuleCase<'a> {
    rule: &'a AtomicRule,
    /// Each need, with the atoms that it reads and that are not pinned.
    needs: Vec<(NodeId, u128)>,
    /// Atoms with their stored numbers.
    pins: Vec<(usize, u64)>,
}

struct Factor<'a> {
    atomic: &'a Atomic,
    atoms: u128,
    /// Needs that read no factor are tested with one of them.
    is_first: bool,
}

pub fn factored(moves: &Rules, goal: &Rules, layout: &Layout, starts: &[u64]) -> Option<Factored> {
    let mut atomic = Atomic::new(layout).filter(|_| layout.width() == 1 && !starts.is_empty())?;
    let moves = atomic.rules(moves)?;
    let goal = atomic.rules(goal);
    let mut groups = UnionFind::new(atomic.atoms.len());
    for (&atom, &value) in moves.iter().flat_map(|rule| &rule.next) {
        groups.join(members(atomic.read_by(value)).chain([atom]));
    }
    let cases: Vec<RuleCase> = moves
        .iter()
        .flat_map(|rule| cases(&atomic, rule, &mut groups))
        .collect();
    let factor = |(index, atoms): (usize, Vec<usize>)| Factor {
        atomic: &atomic,
        atoms: atoms.into_iter().map(|atom| 1 << atom).sum(),
        is_first: index == 0,
    };
    let factors: Vec<Factor> = groups.all().into_iter().enumerate().map(factor).collect();
    let sizes = factors.iter().map(Factor::combinations);
    if cases.len() > MOST_RULES
        || sizes.clone().filter(|&it| it > 1).count() < 2
        || sizes.max()? > MOST_COMBINATIONS
    {
        return None;
    }

    let mut found = Factored {
        product: Product {
            sizes: Vec::new(),
            starts: vec![Vec::new(); starts.len()],
            rules: vec![ProductRule::default(); cases.len()],
        },
        bits: Vec::new(),
        goal: None,
    };
    let (mut work, mut states) = (0, 1u64);
    for factor in &factors {
        found.add_factor(factor, &cases, starts, &mut work)?;
        states = Some(states * found.bits.last()?.len() as u64).filter(|&it| it <= MOST_STATES)?;
    }
    found.product.rules.retain(can_change_something);
    found.goal = goal.and_then(|goal| goal_coordinates(&goal, &factors, &found.bits));
    Some(found)
}

fn members(atoms: u128) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(atoms), |rest| Some(rest & rest.wrapping_sub(1)));
    rests
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

/// Splits a rule until each need reads one group, or else joins the groups that it reads.
fn cases<'a>(atomic: &Atomic, rule: &'a AtomicRule, groups: &mut UnionFind) -> Vec<RuleCase<'a>> {
    let unsplit = || Vec::from_iter(rule.needs.iter().map(|&need| (need, atomic.read_by(need))));
    let mut needs = unsplit();
    let mut all_pins = vec![Vec::new()];
    loop {
        let mut spans = |atoms: u128| {
            let leaders: Vec<usize> = members(atoms).map(|atom| groups.leader(atom)).collect();
            leaders.iter().any(|&leader| leader != leaders[0])
        };
        let spanning: Vec<u128> = needs
            .iter()
            .map(|it| it.1)
            .filter(|&atoms| spans(atoms))
            .collect();
        let is_small = |&atom: &usize| {
            atomic.atoms[atom].place.max < MOST_CASES_OF_A_RULE / all_pins.len() as u64
        };
        let candidates =
            members(spanning.iter().fold(0, |all, atoms| all | atoms)).filter(is_small);
        let Some(atom) = candidates
            .max_by_key(|atom| spanning.iter().filter(|&&it| it >> atom & 1 != 0).count())
        else {
            if !spanning.is_empty() {
                needs = unsplit();
                needs
                    .iter()
                    .for_each(|&(_, atoms)| groups.join(members(atoms)));
                all_pins = vec![Vec::new()];
            }
            let case = |pins| RuleCase {
                rule,
                needs: needs.clone(),
                pins,
            };
            return all_pins.into_iter().map(case).collect();
        };
        needs
            .iter_mut()
            .for_each(|(_, atoms)| *atoms &= !(1 << atom));
        let stored = 0..=atomic.atoms[atom].place.max;
        let with_pin = |pins: &Vec<_>, stored| [pins.as_slice(), &[(atom, stored)]].concat();
        all_pins = all_pins
            .iter()
            .flat_map(|pins| stored.clone().map(move |it| with_pin(pins, it)))
            .collect();
    }
}

impl Factor<'_> {
    fn combinations(&self) -> u64 {
        let sizes =
            members(self.atoms).map(|atom| self.atomic.atoms[atom].place.max.saturating_add(1));
        sizes.fold(1, u64::saturating_mul)
    }

    fn mask(&self) -> u64 {
        let places = members(self.atoms).map(|atom| &self.atomic.atoms[atom].place);
        places.map(|place| place.mask() << place.shift).sum()
    }

    fn needs<'c>(&self, case: &'c RuleCase) -> impl Iterator<Item = NodeId> + Clone + use<'c> {
        let (own, is_first) = (self.atoms, self.is_first);
        let needs = case
            .needs
            .iter()
            .filter(move |&&(_, atoms)| atoms & own != 0 || atoms == 0 && is_first);
        needs.map(|&(need, _)| need)
    }

    fn owns(&self, atom: usize) -> bool {
        self.atoms >> atom & 1 != 0
    }

    fn takes_part(&self, case: &RuleCase) -> bool {
        let mut atoms = case
            .rule
            .next
            .keys()
            .chain(case.pins.iter().map(|(atom, _)| atom));
        self.needs(case).next().is_some() || atoms.any(|&atom| self.owns(atom))
    }

    /// What a case makes of each of some values of the factor, where it allows them.
    fn apply(&self, case: &RuleCase, values: &[u64]) -> Vec<Option<u64>> {
        let Atomic { atoms, graph, .. } = self.atomic;
        let next = case.rule.next.iter().filter(|(atom, _)| self.owns(**atom));
        let nodes = graph.needed_by(
            self.needs(case)
                .chain(next.clone().map(|(_, &value)| value)),
        );
        let columns = Columns::new(graph, &nodes, values.len(), |atom, row| {
            let (place, pin) = (&atoms[atom].place, case.pins.iter().find(|it| it.0 == atom));
            place.value(pin.map_or_else(|| place.read(&[values[row]]), |it| it.1)) as i64
        });
        let mut results: Vec<Option<u64>> = values.iter().copied().map(Some).collect();
        for &(atom, stored) in case.pins.iter().filter(|it| self.owns(it.0)) {
            results.iter_mut().for_each(|it| {
                *it = it.filter(|&value| atoms[atom].place.read(&[value]) == stored)
            });
        }
        for need in self.needs(case) {
            results
                .iter_mut()
                .zip(columns.of(need))
                .for_each(|(it, &holds)| *it = it.filter(|_| holds != 0));
        }
        // A value with no room is one that another factor's need rules out.
        for (&atom, &value) in next {
            let place = &atoms[atom].place;
            for (result, &new) in results.iter_mut().zip(columns.of(value)) {
                *result = result.zip(place.stored(new as u64)).map(|(word, stored)| {
                    word & !(place.mask() << place.shift) | stored << place.shift
                });
            }
        }
        results
    }

    /// The values that the factor can reach, if the others never stand in its way. Ascending.
    fn reachable(&self, cases: &[&RuleCase], starts: &[u64], work: &mut usize) -> Option<Vec<u64>> {
        // One atom's values would come a few a round, so they are all taken at once.
        if let [atom] = members(self.atoms).collect::<Vec<_>>()[..] {
            let place = &self.atomic.atoms[atom].place;
            *work += (place.max as usize + 1) * cases.len();
            return (*work <= MOST_WORK)
                .then(|| (0..=place.max).map(|it| it << place.shift).collect());
        }
        let mut met = rustc_hash::FxHashSet::default();
        let mut frontier: Vec<u64> = starts
            .iter()
            .map(|it| it & self.mask())
            .filter(|&it| met.insert(it))
            .collect();
        while !frontier.is_empty() {
            /// A round takes as long to set up as this many values take.
            const ROUND: usize = 32;
            *work = Some(*work + (frontier.len() + ROUND) * cases.len())
                .filter(|&it| it <= MOST_WORK)?;
            let results = cases
                .iter()
                .flat_map(|case| self.apply(case, &frontier))
                .flatten();
            frontier = results.filter(|&it| met.insert(it)).collect();
        }
        let mut values = Vec::from_iter(met);
        values.sort_unstable();
        Some(values)
    }
}

impl Factored {
    /// The packed state at some coordinates.
    pub fn state(&self, coordinates: &[u32]) -> u64 {
        std::iter::zip(coordinates, &self.bits)
            .map(|(&at, bits)| bits[at as usize])
            .sum()
    }

    fn add_factor(
        &mut self,
        factor: &Factor,
        cases: &[RuleCase],
        starts: &[u64],
        work: &mut usize,
    ) -> Option<()> {
        let own: Vec<&RuleCase> = cases
            .iter()
            .filter(|case| factor.takes_part(case))
            .collect();
        let values = factor.reachable(&own, starts, work)?;
        let coordinates: FxHashMap<u64, u32> = values.iter().copied().zip(0..).collect();
        for (rule, case) in self.product.rules.iter_mut().zip(cases) {
            let coordinate =
                |result: Option<u64>| result.map_or(ILLEGAL, |value| coordinates[&value]);
            let table = || {
                factor
                    .apply(case, &values)
                    .into_iter()
                    .map(coordinate)
                    .collect::<Vec<u32>>()
            };
            let table = factor.takes_part(case).then(table);
            rule.tables
                .push(table.filter(|table| !table.iter().copied().eq(0..values.len() as u32)));
        }
        for (start, word) in self.product.starts.iter_mut().zip(starts) {
            start.push(coordinates[&(word & factor.mask())]);
        }
        self.product.sizes.push(values.len() as u32);
        self.bits.push(values);
        Some(())
    }
}

fn can_change_something(rule: &ProductRule) -> bool {
    let mut tables = rule.tables.iter().flatten();
    tables
        .clone()
        .all(|table| table.iter().any(|&to| to != ILLEGAL))
        && tables.any(|table| {
            (0..)
                .zip(table)
                .any(|(from, &to)| to != ILLEGAL && to != from)
        })
}

fn goal_coordinates(
    goal: &[AtomicRule],
    factors: &[Factor],
    bits: &[Vec<u64>],
) -> Option<Vec<Vec<u32>>> {
    let Some(rule) = goal.first() else {
        return Some(vec![Vec::new(); factors.len()]);
    };
    let needs: Vec<_> = rule
        .needs
        .iter()
        .map(|&need| (need, factors[0].atomic.read_by(need)))
        .collect();
    let is_local =
        |&(_, atoms): &(NodeId, u128)| factors.iter().any(|factor| atoms & !factor.atoms == 0);
    let case = needs.iter().all(is_local).then_some(RuleCase {
        rule,
        needs,
        pins: Vec::new(),
    })?;
    let allowed = |(factor, values): (&Factor, &Vec<u64>)| {
        (0..)
            .zip(factor.apply(&case, values))
            .filter_map(|(at, result)| result.map(|_| at))
            .collect()
    };
    Some(factors.iter().zip(bits).map(allowed).collect())
}
