//! Operators and built-in functions on terms. One that has no rule here stays as it is written.

use super::collections::{KeyedTerms, always};
use super::executor::Executor;
use super::term::{Fold, Functor, GuardedTerm, TRUE, Term, UNDEFINED};
use crate::lang::eval::{Fuel, Operations};
use crate::lang::model::{Comparison, Op, Type, Value};

impl Executor<'_, '_> {
    /// `ty` is that of the result.
    pub fn apply(&mut self, op: &Op, operands: &[Term], ty: &Type) -> Term {
        if operands.contains(&UNDEFINED) {
            return UNDEFINED;
        }
        match self.terms.values(operands.iter().copied()) {
            Some(values) => self
                .compute(op, &values)
                .map_or(UNDEFINED, |it| self.terms.constant(it)),
            None => (self.simplified(op, operands, ty))
                .or_else(|| self.rearranged(op, operands))
                .unwrap_or_else(|| self.as_written(op, operands)),
        }
    }

    /// Gives nothing after noting an error.
    fn compute(&mut self, op: &Op, operands: &[Value]) -> Option<Value> {
        let mut meter = Fuel::default();
        let value = Operations::new(self.instance.board.as_ref(), &mut meter).apply(op, operands);
        self.terms.work += meter.rounds();
        value.inspect_err(|_| self.fail_if(TRUE)).ok()
    }

    fn simplified(&mut self, op: &Op, operands: &[Term], ty: &Type) -> Option<Term> {
        let (terms, is_int) = (&mut *self.terms, *ty == Type::Int);
        Some(match (op, operands) {
            (Op::MakeList, _) => terms.fold(Fold::List, always(operands.iter().copied())),
            (Op::MakeSet, _) => terms.fold(Fold::Set, always(operands.iter().copied())),
            (Op::MakeMap, _) => {
                let keys = terms.values(operands.iter().copied().step_by(2))?;
                let values = operands[1..].iter().copied().step_by(2);
                return self.map_of(keys.into_iter().zip(values).collect());
            }
            (Op::Part(index), &[tuple]) => {
                let parts = terms.operands(tuple, &Functor::Apply(Op::MakeTuple))?;
                self.unless_undefined(tuple, parts[*index])
            }

            (Op::Subtract | Op::BitOr | Op::BitXor | Op::BitAnd, &[a, b])
                if let Some(members) = terms.combine_members(op, a, b) =>
            {
                terms.fold(Fold::Set, members)
            }
            (Op::BitOr | Op::BitXor | Op::BitAnd, _) | (Op::Min | Op::Max, [_, _, ..]) => {
                terms.combine(op, operands)
            }
            (Op::Add | Op::Multiply, _) if is_int => terms.combine(op, operands),
            (Op::Subtract, &[a, b]) if is_int => {
                let negated = terms.negated(b);
                terms.combine(&Op::Add, &[a, negated])
            }
            (Op::Negate, &[a]) if is_int => terms.negated(a),
            (Op::Abs, &[a]) => {
                let either = terms.negated(a).min(a);
                self.as_written(op, &[either])
            }

            (Op::Add, &[a, b]) if matches!(ty, Type::List(_)) => {
                let pieces = [terms.pieces(a), terms.pieces(b)];
                terms.fold(Fold::List, pieces.concat())
            }
            (Op::Flatten, &[lists]) => {
                let mut pieces = Vec::new();
                for (guard, list) in terms.elements(lists)? {
                    let inner = terms.pieces(list);
                    pieces.extend(terms.guarded(guard, &inner));
                }
                terms.fold(Fold::List, pieces)
            }
            (Op::List, &[collection]) => {
                let pieces = terms.pieces(collection);
                terms.fold(Fold::List, pieces)
            }
            (Op::Set, &[collection]) => terms.set_of(collection),
            (Op::Len, &[collection]) if terms.items(collection).is_none() => {
                let (elements, one) = (terms.elements(collection)?, terms.int(1));
                let ones = elements.into_iter().map(|it| (it.0, one));
                let length = terms.fold(Fold::Operator(Op::Add), ones);
                self.unless_undefined(collection, length)
            }
            (Op::Index, &[collection, key]) => {
                let cases = terms.cases(key)?;
                self.index_by_each(Fold::Cases, collection, &cases)
            }
            (Op::Gather, &[collection, keys]) if terms.is_defined(keys) => {
                let keys = terms.elements(keys)?;
                let items = self.index_by_each(Fold::List, collection, &keys);
                self.unless_undefined(collection, items)
            }
            (Op::Zip, &[a, b]) => {
                let pairs = terms.paired_items(a, b)?.into_iter();
                let pair = |(a, b)| self.apply(&Op::MakeTuple, &[a, b], &Type::Unknown);
                let pairs: Vec<Term> = pairs.map(pair).collect();
                self.terms.fold(Fold::List, always(pairs))
            }
            (Op::Subsets, &[set, sizes]) => return self.subsets(set, sizes),
            (Op::Find, &[collection, wanted]) => return self.find(collection, wanted),
            _ => return None,
        })
    }

    /// An operation that only picks items or moves them about is done on their positions.
    fn rearranged(&mut self, op: &Op, operands: &[Term]) -> Option<Term> {
        use Op::*;
        let picks = matches!(op, Index | First | Last);
        let lists = matches!(
            op,
            Values | Reverse | Rotate | Take | Drop | TakeLast | DropLast
        );
        (picks || lists || matches!(op, Keys | Len)).then_some(())?;
        let (&collection, others) = operands.split_first()?;
        let mut values = self.terms.values(others.iter().copied())?;
        let items = self.terms.items(collection)?;
        let positions = (0..items.terms.len() as i64).map(Value::Int);
        values.insert(0, items.holding(positions.collect()));
        let is_defined = self.terms.defined(collection);
        let Some(result) = self.given(is_defined, |this| this.compute(op, &values)) else {
            return Some(UNDEFINED);
        };
        let item = |position: Value| items.terms[position.int() as usize];
        let result = match result {
            position if picks => item(position),
            list if lists => self
                .terms
                .fold(Fold::List, always(list.elements().iter().map(item))),
            value => self.terms.constant(value),
        };
        Some(self.terms.choose(is_defined, result, UNDEFINED))
    }

    fn as_written(&mut self, op: &Op, operands: &[Term]) -> Term {
        use Op::*;
        let mut operands = operands.to_vec();
        let is_blind_to_order = matches!(
            op,
            Min | Max
                | All
                | Any
                | Count
                | Distinct
                | Disjoint
                | Len
                | Sum
                | Sorted
                | Union
                | Subsets
                | Flood
        );
        if is_blind_to_order {
            operands.iter_mut().for_each(|it| *it = self.terms.bag(*it));
        }
        if matches!(op, Disjoint | Gcd | Manhattan) {
            operands.sort_unstable();
        }
        let term = self.terms.call(Functor::Apply(op.clone()), operands);
        let may_be_missing = matches!(op, Index | Gather | First | Last | Min | Max | Find);
        let may_refuse = matches!(op, ParseInt | Ints | Split | DistancesFrom(_));
        if may_be_missing
            || may_refuse
            || matches!(op, Divide | Remainder | ShiftLeft | ShiftRight | Pow)
        {
            let fails = self.terms.call(Functor::Fails, [term]);
            self.fail_if(fails);
        }
        term
    }

    fn unless_undefined(&mut self, operand: Term, result: Term) -> Term {
        let is_defined = self.terms.defined(operand);
        self.terms.choose(is_defined, result, UNDEFINED)
    }

    /// Fails where a key is undefined, or a later one hides a value that may be.
    pub fn map_of(&mut self, pairs: Vec<(Value, Term)>) -> Option<Term> {
        let keys = Value::set(pairs.iter().map(|it| it.0.clone()));
        (keys.elements().len() == pairs.len() as u64 && pairs.iter().all(|it| it.0.is_defined()))
            .then(|| self.terms.map(pairs))
    }

    fn index_by_each(&mut self, fold: Fold, collection: Term, keys: &[GuardedTerm]) -> Term {
        let index = |&(guard, key): &GuardedTerm| {
            let item = |this: &mut Self| this.apply(&Op::Index, &[collection, key], &Type::Unknown);
            (guard, self.given(guard, item))
        };
        let items: Vec<GuardedTerm> = keys.iter().map(index).collect();
        self.terms.fold(fold, items)
    }

    /// Of a set of constants: each possible subset, where all its members are there.
    fn subsets(&mut self, collection: Term, sizes: Term) -> Option<Term> {
        const MOST_MEMBERS: usize = 16;
        let (set, sizes) = (
            self.terms.set_of(collection),
            self.terms.value(sizes)?.clone(),
        );
        let members = self
            .terms
            .members(set)
            .filter(|it| it.len() <= MOST_MEMBERS)?;
        let possible = self.compute(&Op::Subsets, &[Value::set(members.keys().cloned()), sizes])?;
        let entry = |subset: Value| {
            let guard = self
                .terms
                .and(subset.elements().iter().map(|it| members[&it]));
            (guard, self.terms.constant(subset))
        };
        let entries: Vec<GuardedTerm> = possible.elements().iter().map(entry).collect();
        Some(self.terms.fold(Fold::List, entries))
    }

    /// Any two orders of one class differ by a permutation that keeps equal items in their order.
    /// So being the first of its value belongs to an item, and goes where the item goes.
    fn find(&mut self, collection: Term, wanted: Term) -> Option<Term> {
        let start = &self.start;
        (start.is_one_class && collection == start.term).then_some(())?;
        let (items, mut cases): (KeyedTerms, _) = (self.terms.items(collection)?, Vec::new());
        for (position, &item) in items.terms.iter().enumerate() {
            let is_wanted = self.terms.compare(Comparison::Equal, item, wanted);
            let is_first = self.terms.call(Functor::IsFirst, [item]);
            cases.push((
                self.terms.and([is_wanted, is_first]),
                self.terms.constant(items.key(position)),
            ));
        }
        let is_found = self.terms.any(&cases, |_, _| TRUE);
        let parts = [self.terms.defined(wanted), self.terms.not(is_found)];
        let is_missing = self.terms.and(parts);
        self.fail_if(is_missing);
        Some(self.terms.fold(Fold::Cases, cases))
    }
}
