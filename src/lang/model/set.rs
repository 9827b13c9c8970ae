//! Sets, in ascending order. A range and the board are not spelled out, so they may be huge.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{Board, Sequence, Value};

#[derive(Clone, Debug)]
pub struct Set(Arc<Members>);

/// The most members that an insertion moves along.
pub(super) const MOST_SHIFTED: usize = 64;

#[derive(Clone, Debug)]
enum Members {
    Listed(Vec<Value>),
    Growing(Box<GrowingSet>),
    /// Never empty.
    Range(i64, i64),
    Board(Arc<Board>),
}

/// Members are added in constant time, and sorted only when their order is wanted.
#[derive(Clone, Debug)]
struct GrowingSet {
    ascending: Vec<Value>,
    added: FxHashSet<Value>,
    merged: OnceLock<Vec<Value>>,
}

impl GrowingSet {
    fn merged(&self) -> &[Value] {
        self.merged.get_or_init(|| {
            let mut all = Vec::from_iter(self.ascending.iter().chain(&self.added).cloned());
            all.sort();
            all
        })
    }
}

impl Set {
    /// The ints from `first` to `last` inclusive.
    pub fn range(first: i64, last: i64) -> Self {
        if first > last {
            return Self::default();
        }
        Self(Arc::new(Members::Range(first, last)))
    }

    pub fn board(board: &Arc<Board>) -> Self {
        Self(Arc::new(Members::Board(Arc::clone(board))))
    }

    /// The caller has the members in strictly ascending order.
    pub fn ascending(members: impl IntoIterator<Item = Value>) -> Self {
        let members: Vec<Value> = members.into_iter().collect();
        debug_assert!(members.is_sorted_by(|a, b| a < b));
        Self(Arc::new(Members::Listed(members)))
    }

    /// The range of all ints, one too many to count, gives `u64::MAX`.
    #[inline]
    pub fn len(&self) -> u64 {
        match &*self.0 {
            Members::Listed(members) => members.len() as u64,
            Members::Growing(set) => (set.ascending.len() + set.added.len()) as u64,
            Members::Range(first, last) => last.abs_diff(*first).saturating_add(1),
            Members::Board(board) => board.cell_count(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn nth(&self, index: u64) -> Value {
        match &*self.0 {
            Members::Listed(members) => members[index as usize].clone(),
            Members::Growing(set) => set.merged()[index as usize].clone(),
            Members::Range(first, _) => Value::Int(first.wrapping_add_unsigned(index)),
            Members::Board(board) => Value::Cell(board.nth(index)),
        }
    }

    #[inline]
    pub fn position(&self, value: &Value) -> Option<u64> {
        match (&*self.0, value) {
            (Members::Range(first, last), Value::Int(number)) => (first..=last)
                .contains(&number)
                .then(|| number.abs_diff(*first)),
            (Members::Board(board), Value::Cell(cell)) => board.position(*cell),
            _ => search(self.listed(), value).ok().map(|at| at as u64),
        }
    }

    #[inline]
    pub fn contains(&self, value: &Value) -> bool {
        match &*self.0 {
            Members::Growing(set) => {
                set.added.contains(value) || search(&set.ascending, value).is_ok()
            }
            _ => self.position(value).is_some(),
        }
    }

    /// Adds a member that the set lacks. Unless the set is shared, that copies nothing.
    pub fn insert(&mut self, member: Value) {
        if let Members::Growing(set) = &*self.0
            && set.merged.get().is_none()
            && let Members::Growing(set) = Arc::make_mut(&mut self.0)
        {
            set.added.insert(member);
            return;
        }
        let members = self.members_mut();
        let (Ok(at) | Err(at)) = search(members, &member);
        if members.len() - at <= MOST_SHIFTED {
            return members.insert(at, member);
        }
        let ascending = std::mem::take(members);
        *Arc::make_mut(&mut self.0) = Members::Growing(Box::new(GrowingSet {
            ascending,
            added: FxHashSet::from_iter([member]),
            merged: OnceLock::new(),
        }));
    }

    /// Removes a member that the set has, and says how many others that moved.
    pub fn remove(&mut self, member: &Value) -> u64 {
        let members = self.members_mut();
        let (Ok(at) | Err(at)) = search(members, member);
        members.remove(at);
        (members.len() - at) as u64
    }

    #[inline]
    pub fn as_board(&self) -> Option<&Board> {
        match &*self.0 {
            Members::Board(board) => Some(board),
            _ => None,
        }
    }

    pub fn is_listed(&self) -> bool {
        matches!(*self.0, Members::Listed(_) | Members::Growing(_))
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// The members spelled out, which the caller keeps in order.
    pub(super) fn members_mut(&mut self) -> &mut Vec<Value> {
        if !matches!(*self.0, Members::Listed(_)) {
            *self = Self::ascending(self.iter());
        }
        match Arc::make_mut(&mut self.0) {
            Members::Listed(members) => members,
            _ => unreachable!("they were listed above"),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        Sequence::Set(self).iter()
    }

    /// The first and last member of a set of ints that has some and no gap.
    pub fn as_range(&self) -> Option<(i64, i64)> {
        match &*self.0 {
            Members::Range(first, last) => Some((*first, *last)),
            _ => match (self.listed().first()?, self.listed().last()?) {
                (&Value::Int(first), &Value::Int(last)) => {
                    (last.abs_diff(first) == self.len() - 1).then_some((first, last))
                }
                _ => None,
            },
        }
    }

    /// The members that take up memory.
    pub fn listed(&self) -> &[Value] {
        match &*self.0 {
            Members::Listed(members) => members,
            Members::Growing(set) => set.merged(),
            _ => &[],
        }
    }

    pub fn spelled_out(&self) -> Cow<'_, [Value]> {
        match self.is_listed() {
            true => self.listed().into(),
            false => self.iter().collect(),
        }
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        match (self.as_range(), other.as_range()) {
            (Some(inner), Some(outer)) => outer.0 <= inner.0 && inner.1 <= outer.1,
            _ if self.is_same_board(other) => true,
            _ => self.len() <= other.len() && self.iter().all(|member| other.contains(&member)),
        }
    }

    fn is_same_board(&self, other: &Self) -> bool {
        matches!((&*self.0, &*other.0), (Members::Board(a), Members::Board(b)) if a == b)
    }
}

/// A binary search, with the commonest comparisons in line.
fn search(members: &[Value], value: &Value) -> Result<usize, usize> {
    match (value, members.first()) {
        (&Value::Int(wanted), Some(&Value::Int(first))) => {
            search_by_key(members, wanted, first, Value::int)
        }
        (&Value::Char(wanted), Some(&Value::Char(first))) => {
            let code = |member: &Value| match *member {
                Value::Char(ch) => ch as i64,
                _ => unreachable!("{member:?} is among chars"),
            };
            search_by_key(members, wanted as i64, first as i64, code)
        }
        (Value::Cell(wanted), Some(Value::Cell(_))) => {
            members.binary_search_by_key(wanted, Value::cell)
        }
        (Value::Tuple(wanted), Some(Value::Tuple(_))) => members.binary_search_by(|it| match it {
            Value::Tuple(parts) => {
                let mut orders = std::iter::zip(&**parts, &**wanted).map(|(a, b)| a.compare(b));
                orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
            }
            _ => it.cmp(value),
        }),
        _ => members.binary_search(value),
    }
}

#[inline]
fn search_by_key(
    members: &[Value],
    wanted: i64,
    first: i64,
    key: impl Fn(&Value) -> i64,
) -> Result<usize, usize> {
    // Where there are no gaps, the place is plain.
    let guess = wanted.wrapping_sub(first) as usize;
    match members.get(guess) {
        Some(found) if key(found) == wanted => Ok(guess),
        _ => members.binary_search_by_key(&wanted, key),
    }
}

impl Default for Set {
    fn default() -> Self {
        Self::ascending([])
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(members: I) -> Self {
        let mut members: Vec<Value> = members.into_iter().collect();
        members.sort_by(Value::compare);
        members.dedup_by(|a, b| a.compare(b).is_eq());
        Self::ascending(members)
    }
}

impl Ord for Set {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&*self.0, &*other.0) {
            _ if Arc::ptr_eq(&self.0, &other.0) || self.is_same_board(other) => Ordering::Equal,
            (Members::Listed(a), Members::Listed(b)) => a.cmp(b),
            (Members::Range(a, b), Members::Range(c, d)) => (a, b).cmp(&(c, d)),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Set {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Set {}

impl Hash for Set {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        /// Equal sets must hash alike however they are held, and a range may be huge.
        const HASHED_MEMBERS: usize = 64;
        self.len().hash(hasher);
        self.iter()
            .take(HASHED_MEMBERS)
            .for_each(|member| member.hash(hasher));
    }
}
