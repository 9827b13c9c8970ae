//! Normal forms for lists, sets and maps, and for operators whose operands have no order.

use std::collections::BTreeMap;

use super::term::{FALSE, Fold, Functor, GuardedTerm, TRUE, Term, TermNode, Terms, UNDEFINED};
use crate::lang::model::{Map, Op, Set, Value};

/// A constant with more elements than this is never taken apart to be compared or changed.
const LONGEST_SPELLED_OUT: u64 = 4096;

/// The values of a map, or of a list whose length is known.
pub struct KeyedTerms {
    /// A list has none.
    pub keys: Option<Set>,
    pub terms: Vec<Term>,
}

impl KeyedTerms {
    pub fn key(&self, position: usize) -> Value {
        let keys = self.keys.as_ref();
        keys.map_or(Value::Int(position as i64), |it| it.nth(position as u64))
    }

    /// The same collection with other values.
    pub fn holding(&self, values: Vec<Value>) -> Value {
        match &self.keys {
            Some(keys) => Map::new(keys.clone(), values).into(),
            None => Value::list(values),
        }
    }

    pub fn position(&self, key: &Value) -> Option<usize> {
        match (&self.keys, key) {
            (Some(keys), _) => keys.position(key).map(|it| it as usize),
            (None, &Value::Int(at)) => usize::try_from(at).ok().filter(|&at| at < self.terms.len()),
            _ => None,
        }
    }
}

pub fn always(elements: impl IntoIterator<Item = Term>) -> impl Iterator<Item = GuardedTerm> {
    elements.into_iter().map(|element| (TRUE, element))
}

impl Terms {
    pub fn fold(&mut self, fold: Fold, entries: impl IntoIterator<Item = GuardedTerm>) -> Term {
        let mut entries = Vec::from_iter(entries.into_iter().filter(|it| it.0 != FALSE));
        if fold != Fold::List {
            entries.sort_unstable();
        }
        let is_fixed = entries.iter().all(|it| it.0 == TRUE);
        let values = is_fixed.then(|| self.values(entries.iter().map(|it| it.1)));
        match (&fold, values.flatten()) {
            (Fold::List | Fold::Set, Some(values)) if !values.iter().all(Value::is_defined) => {
                UNDEFINED
            }
            (Fold::List, Some(values)) => self.constant(Value::list(values)),
            (Fold::Set, Some(values)) => self.constant(Value::set(values)),
            _ => self.intern(TermNode::Fold(fold, entries.into())),
        }
    }

    pub fn collection(&mut self, items: KeyedTerms) -> Term {
        let values = self.values(items.terms.iter().copied());
        match (values, &items.keys) {
            (_, None) => self.fold(Fold::List, always(items.terms)),
            (Some(values), _) if values.iter().all(Value::is_defined) => {
                self.constant(items.holding(values))
            }
            (_, Some(keys)) => self.intern(TermNode::Map(keys.clone(), items.terms.into())),
        }
    }

    /// Of a repeated key the last counts.
    pub fn map(&mut self, pairs: impl IntoIterator<Item = (Value, Term)>) -> Term {
        let (keys, terms): (Vec<_>, _) = BTreeMap::from_iter(pairs).into_iter().unzip();
        let keys = Some(Set::ascending(keys));
        self.collection(KeyedTerms { keys, terms })
    }

    fn constants(&mut self, values: impl Iterator<Item = Value>) -> Vec<Term> {
        values.map(|value| self.constant(value)).collect()
    }

    pub fn items(&mut self, term: Term) -> Option<KeyedTerms> {
        let (keys, terms) = match self.node(term).clone() {
            TermNode::Map(keys, terms) => (Some(keys), terms.to_vec()),
            TermNode::Constant(Value::Map(map)) if map.keys().len() <= LONGEST_SPELLED_OUT => {
                let terms = self.constants(map.values().iter().cloned());
                (Some(map.keys().clone()), terms)
            }
            TermNode::Fold(Fold::List, _) | TermNode::Constant(Value::List(_)) => {
                let entries = self.elements(term)?.into_iter();
                let terms = entries.map(|(guard, it)| (guard == TRUE).then_some(it));
                (None, terms.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(KeyedTerms { keys, terms })
    }

    /// Item by item, if both are spelled out and have the same keys.
    pub fn paired_items(&mut self, a: Term, b: Term) -> Option<Vec<(Term, Term)>> {
        let (a, b) = (self.items(a)?, self.items(b)?);
        (a.keys == b.keys && a.terms.len() == b.terms.len())
            .then(|| std::iter::zip(a.terms, b.terms).collect())
    }

    /// What going through a collection gives, in order, if it can be told one element at a time.
    /// It may be undefined all the same.
    pub fn elements(&mut self, term: Term) -> Option<Vec<GuardedTerm>> {
        let listed = match self.node(term).clone() {
            TermNode::Fold(Fold::List, entries) => {
                let is_single = |it: &GuardedTerm| self.operand(it.1, &Functor::Splice).is_none();
                return entries.iter().all(is_single).then(|| entries.to_vec());
            }
            TermNode::Fold(Fold::Set, _) => {
                let members = self.members(term)?;
                return Some(self.member_entries(members));
            }
            TermNode::Map(keys, _) => Value::Set(keys),
            TermNode::Constant(value) if value.is_defined() => value,
            _ => return None,
        };
        (listed.elements().len() <= LONGEST_SPELLED_OUT)
            .then(|| always(self.constants(listed.elements().iter())).collect())
    }

    /// Like `elements`, with a splice for what cannot be told.
    pub fn pieces(&mut self, term: Term) -> Vec<GuardedTerm> {
        (self.entries(term, &Fold::List).map(|it| it.to_vec()))
            .or_else(|| self.is_defined(term).then(|| self.elements(term))?)
            .unwrap_or_else(|| vec![(TRUE, self.call(Functor::Splice, [term]))])
    }

    /// For a set of constants, such as one of keys, the condition for each to be in it.
    pub fn members(&mut self, term: Term) -> Option<BTreeMap<Value, Term>> {
        let entries = match self.node(term) {
            TermNode::Fold(Fold::Set, entries) => entries.to_vec(),
            TermNode::Constant(Value::Set(_)) => self.elements(term)?,
            _ => return None,
        };
        let mut members = BTreeMap::new();
        for (guard, element) in entries {
            let member = self.value(element).filter(|it| it.is_defined())?.clone();
            let known = members.entry(member).or_insert(FALSE);
            *known = self.or([*known, guard]);
        }
        Some(members)
    }

    fn member_entries(&mut self, members: BTreeMap<Value, Term>) -> Vec<GuardedTerm> {
        let entry = |(member, guard)| (guard, self.constant(member));
        members.into_iter().map(entry).collect()
    }

    /// Given the conditions for a member to be in each of two sets, `keeps` gives that for the result.
    fn merge_members(
        &mut self,
        sets: [Term; 2],
        mut keeps: impl FnMut(&mut Self, [Term; 2]) -> Term,
    ) -> Option<Vec<GuardedTerm>> {
        let is_set = |it: Term| {
            matches!(
                self.node(it),
                TermNode::Fold(Fold::Set, _) | TermNode::Constant(Value::Set(_))
            )
        };
        sets.into_iter().all(is_set).then_some(())?;
        let (a, b) = (self.members(sets[0])?, self.members(sets[1])?);
        let mut merged = BTreeMap::new();
        for member in a.keys().chain(b.keys()) {
            let guards = [&a, &b].map(|it| it.get(member).copied().unwrap_or(FALSE));
            merged.insert(member.clone(), keeps(self, guards));
        }
        Some(self.member_entries(merged))
    }

    /// An operator on two sets of constants.
    pub fn combine_members(&mut self, op: &Op, a: Term, b: Term) -> Option<Vec<GuardedTerm>> {
        self.merge_members([a, b], |this, [a, b]| {
            let mut only = |a, b| {
                let lacks = this.not(b);
                this.and([a, lacks])
            };
            match op {
                Op::Subtract => only(a, b),
                Op::BitXor => {
                    let either = [only(a, b), only(b, a)];
                    this.or(either)
                }
                Op::BitAnd => this.and([a, b]),
                _ => this.or([a, b]),
            }
        })
    }

    /// A collection for an operation that takes no notice of its order.
    pub fn bag(&mut self, term: Term) -> Term {
        if let Some(&bag) = self.bags.get(&term) {
            return bag;
        }
        let bag = stacker::maybe_grow(1 << 18, 1 << 24, || match self.node(term).clone() {
            TermNode::Fold(Fold::List, entries) => {
                let entries = self.without_inner_order(&entries);
                self.fold(Fold::Bag, entries)
            }
            TermNode::Call(head @ (Functor::Over(_) | Functor::Stored), parts) => {
                let parts = Vec::from_iter(parts.iter().map(|&it| self.bag(it)));
                self.call(head, parts)
            }
            TermNode::Call(Functor::If, parts) => {
                let parts = [parts[0], self.bag(parts[1]), self.bag(parts[2])];
                self.call(Functor::If, parts)
            }
            _ => term,
        });
        self.bags.insert(term, bag);
        bag
    }

    fn without_inner_order(&mut self, entries: &[GuardedTerm]) -> Vec<GuardedTerm> {
        let loosened =
            |&(guard, element): &GuardedTerm| match self.operand(element, &Functor::Splice) {
                Some(inner) => {
                    let bag = self.bag(inner);
                    (guard, self.call(Functor::Splice, [bag]))
                }
                None => (guard, element),
            };
        entries.iter().map(loosened).collect()
    }

    pub fn set_of(&mut self, collection: Term) -> Term {
        match self.node(collection) {
            TermNode::Constant(Value::Set(_)) | TermNode::Fold(Fold::Set, _) => collection,
            _ => {
                let pieces = self.pieces(collection);
                let entries = self.without_inner_order(&pieces);
                self.fold(Fold::Set, entries)
            }
        }
    }

    pub fn guarded(&mut self, condition: Term, entries: &[GuardedTerm]) -> Vec<GuardedTerm> {
        let guarded = |&(guard, element): &GuardedTerm| (self.and([condition, guard]), element);
        entries.iter().map(guarded).collect()
    }

    pub(super) fn choose_collection(&mut self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let is_list = |it| {
            matches!(
                self.node(it),
                TermNode::Fold(Fold::List, _) | TermNode::Constant(Value::List(_))
            )
        };
        let are_lists = is_list(a) && is_list(b);
        let choose = |this: &mut Self, [a, b]: [Term; 2]| this.choose(condition, a, b);
        if let Some(members) = self.merge_members([a, b], |this, guards| {
            let chosen = choose(this, guards);
            this.truth(chosen)
        }) {
            return Some(self.fold(Fold::Set, members));
        }
        if let Some(pairs) = self.paired_items(a, b) {
            let terms = pairs
                .into_iter()
                .map(|it| choose(self, it.into()))
                .collect();
            let keys = self.items(a)?.keys;
            return Some(self.collection(KeyedTerms { keys, terms }));
        }
        are_lists.then(|| {
            let (a, b, unless) = (self.pieces(a), self.pieces(b), self.not(condition));
            let shared = std::iter::zip(&a, &b).take_while(|(a, b)| a == b).count();
            let tails = [
                self.guarded(condition, &a[shared..]),
                self.guarded(unless, &b[shared..]),
            ];
            self.fold(Fold::List, [&a[..shared], &tails.concat()].concat())
        })
    }

    /// An operator that is associative and commutative, on any number of operands.
    pub fn combine(&mut self, op: &Op, operands: &[Term]) -> Term {
        let entries = Vec::from_iter(operands.iter().flat_map(|&it| self.operands_of(op, it)));
        self.fold(Fold::Operator(op.clone()), entries)
    }

    fn operands_of(&mut self, op: &Op, term: Term) -> Vec<GuardedTerm> {
        // Adding a value to itself again and again would double the entries each time.
        let entries = self.entries(term, &Fold::Operator(op.clone()));
        if let Some(entries) = entries.filter(|it| it.len() as u64 <= LONGEST_SPELLED_OUT) {
            return entries.to_vec();
        }
        // The first step of a counter is a choice between two constants.
        if let Some(parts) = self.operands(term, &Functor::If).filter(|_| *op == Op::Add)
            && let Some(&[Value::Int(then), Value::Int(otherwise)]) =
                self.values([parts[1], parts[2]]).as_deref()
            && let Some(step) = then.checked_sub(otherwise)
        {
            let mut entries = vec![
                (TRUE, parts[2]),
                (parts[0], self.constant(Value::Int(step))),
            ];
            entries.sort_unstable();
            return entries;
        }
        vec![(TRUE, term)]
    }

    /// Where `more` is `less` with further operands, one fold in which those are guarded.
    pub(super) fn accumulated(&mut self, condition: Term, more: Term, less: Term) -> Option<Term> {
        let TermNode::Fold(Fold::Operator(op), entries) = self.node(more).clone() else {
            return None;
        };
        let (kept, mut added) = (self.operands_of(&op, less), entries.to_vec());
        let mut unmatched = kept.iter().peekable();
        added.retain(|entry| unmatched.next_if_eq(&entry).is_none());
        unmatched.peek().is_none().then_some(())?;
        let added = self.guarded(condition, &added);
        Some(self.fold(Fold::Operator(op), [kept, added].concat()))
    }

    pub fn negated(&mut self, int: Term) -> Term {
        match self.node(int).clone() {
            TermNode::Constant(Value::Int(number)) if number != i64::MIN => {
                self.constant(Value::Int(-number))
            }
            TermNode::Call(Functor::Apply(Op::Negate), operand) => operand[0],
            TermNode::Fold(sum @ Fold::Operator(Op::Add), entries) => {
                let entries = Vec::from_iter(entries.iter().map(|it| (it.0, self.negated(it.1))));
                self.fold(sum, entries)
            }
            _ => self.call(Functor::Apply(Op::Negate), [int]),
        }
    }

    /// A value that enters the state, which it does only if it is defined.
    pub fn stored(&mut self, term: Term) -> Term {
        match self.node(term).clone() {
            _ if self.is_defined(term) => term,
            TermNode::Map(keys, items) => {
                let (keys, terms) = (
                    Some(keys),
                    items.iter().map(|&it| self.stored(it)).collect(),
                );
                self.collection(KeyedTerms { keys, terms })
            }
            TermNode::Fold(Fold::List, entries) => {
                let entries = Vec::from_iter(entries.iter().map(|it| (it.0, self.stored(it.1))));
                self.fold(Fold::List, entries)
            }
            TermNode::Call(Functor::Splice, inner) => {
                let inner = self.stored(inner[0]);
                self.call(Functor::Splice, [inner])
            }
            _ => self.call(Functor::Stored, [term]),
        }
    }
}
