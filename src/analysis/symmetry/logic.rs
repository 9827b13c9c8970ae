//! Normal forms for conditions, comparisons and choices.

use rustc_hash::FxHashMap;

use super::term::{FALSE, Fold, Functor, GuardedTerm, TRUE, Term, TermNode, Terms, UNDEFINED};
use crate::analysis::union_find::UnionFind;
use crate::lang::eval::compare;
use crate::lang::model::{Comparison, Op, Value};

const EQUAL: Functor = Functor::Compare(Comparison::Equal);

impl Terms {
    /// Whether it is true or false in every state, and never undefined.
    fn is_condition(&self, term: Term) -> bool {
        use Functor::{And, Compare, Fails, IsDefined, IsFirst, Not, Truth};
        matches!(
            self.node(term),
            TermNode::Constant(Value::Bool(_))
                | TermNode::Call(
                    And | Not | Truth | Compare(_) | IsDefined | IsFirst | Fails,
                    _
                )
        )
    }

    pub fn truth(&mut self, term: Term) -> Term {
        match term {
            UNDEFINED => FALSE,
            _ if self.is_condition(term) => term,
            _ => self.call(Functor::Truth, [term]),
        }
    }

    pub fn not(&mut self, condition: Term) -> Term {
        match condition {
            FALSE => TRUE,
            TRUE => FALSE,
            _ => (self.operand(condition, &Functor::Not))
                .unwrap_or_else(|| self.call(Functor::Not, [condition])),
        }
    }

    pub fn and(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut conditions = conditions.into_iter().filter(|&it| it != TRUE);
        let first = conditions.next().unwrap_or(TRUE);
        let Some(second) = conditions.next() else {
            return first;
        };
        let mut parts = Vec::new();
        for condition in [first, second].into_iter().chain(conditions) {
            match self.operands(condition, &Functor::And) {
                Some(inner) => parts.extend_from_slice(&inner),
                None if condition == FALSE => return FALSE,
                None => parts.push(condition),
            }
        }
        self.join_equalities(&mut parts);
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [only] => only,
            _ => self.call(Functor::And, parts),
        }
    }

    pub fn or(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let negated: Vec<Term> = conditions.into_iter().map(|it| self.not(it)).collect();
        let none = self.and(negated);
        self.not(none)
    }

    pub fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        let is_void = self.not(premise);
        self.or([is_void, conclusion])
    }

    /// Makes `a == b` and `b == c` one condition, in which no side is special.
    fn join_equalities(&mut self, parts: &mut Vec<Term>) {
        let equalities = Vec::from_iter(parts.iter().filter_map(|&it| self.operands(it, &EQUAL)));
        if equalities.len() < 2 {
            return;
        }
        let (mut classes, mut first_with) =
            (UnionFind::new(equalities.len()), FxHashMap::default());
        for (at, sides) in equalities.iter().enumerate() {
            for &side in sides.iter() {
                classes.join([at, *first_with.entry(side).or_insert(at)]);
            }
        }
        parts.retain(|&it| self.operands(it, &EQUAL).is_none());
        for class in classes.all() {
            let sides = class.iter().flat_map(|&at| equalities[at].iter().copied());
            parts.push(self.all_equal(sides.collect()));
        }
    }

    fn all_equal(&mut self, mut sides: Vec<Term>) -> Term {
        sides.sort_unstable();
        sides.dedup();
        match sides[..] {
            [only] => self.defined(only),
            _ => self.call(EQUAL, sides),
        }
    }

    pub fn defined(&mut self, term: Term) -> Term {
        let each = |this: &mut Self, parts: &[Term]| {
            let parts: Vec<Term> = parts.iter().map(|&it| this.defined(it)).collect();
            this.and(parts)
        };
        match self.node(term).clone() {
            _ if self.is_defined(term) => TRUE,
            TermNode::Constant(_) => FALSE,
            TermNode::Map(_, parts)
            | TermNode::Call(Functor::Splice | Functor::Apply(Op::MakeTuple), parts) => {
                each(self, &parts)
            }
            TermNode::Fold(Fold::Cases, entries) => self.any(&entries, Self::defined),
            TermNode::Fold(Fold::List | Fold::Bag | Fold::Set, entries) => {
                let is_spoilt = self.any(&entries, |this, element| {
                    let is_defined = this.defined(element);
                    this.not(is_defined)
                });
                self.not(is_spoilt)
            }
            _ => self.call(Functor::IsDefined, [term]),
        }
    }

    /// Whether some entry that counts passes a test.
    pub fn any(
        &mut self,
        entries: &[GuardedTerm],
        mut test: impl FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        let passes = |&(guard, element): &GuardedTerm| {
            let passes = test(self, element);
            self.and([guard, passes])
        };
        let passing: Vec<Term> = entries.iter().map(passes).collect();
        self.or(passing)
    }

    /// The constants that a term chooses among, as an index that `find` gave does.
    pub fn cases(&mut self, term: Term) -> Option<Vec<GuardedTerm>> {
        let cases = match self.node(term).clone() {
            TermNode::Fold(Fold::Cases, entries) => entries.to_vec(),
            TermNode::Call(Functor::If, parts) => {
                vec![(parts[0], parts[1]), (self.not(parts[0]), parts[2])]
            }
            _ => return None,
        };
        let is_key = |it: &GuardedTerm| self.value(it.1).is_some_and(Value::is_defined);
        cases.iter().all(is_key).then_some(cases)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Term, right: Term) -> Term {
        use Comparison::*;
        if let (Some(left), Some(right)) = (self.value(left), self.value(right)) {
            return if compare(comparison, left, right) {
                TRUE
            } else {
                FALSE
            };
        }
        if let Some(cases) = self.cases(left) {
            return self.any(&cases, |this, left| this.compare(comparison, left, right));
        }
        if let Some(cases) = self.cases(right) {
            return self.any(&cases, |this, right| this.compare(comparison, left, right));
        }
        match comparison {
            Greater => self.compare(Less, right, left),
            GreaterOrEqual => self.compare(LessOrEqual, right, left),
            NotEqual | NotIn => {
                let opposite = if comparison == NotIn { In } else { Equal };
                let holds = self.compare(opposite, left, right);
                let parts = [self.defined(left), self.defined(right), self.not(holds)];
                self.and(parts)
            }
            Equal => self.equal(left, right),
            In => self.contains(right, left),
            LessOrEqual if let Some(rest) = self.combine_members(&Op::Subtract, left, right) => {
                self.is_empty(&rest)
            }
            Less | LessOrEqual => self.call(Functor::Compare(comparison), [left, right]),
        }
    }

    fn equal(&mut self, left: Term, right: Term) -> Term {
        if let Some(differences) = self.combine_members(&Op::BitXor, left, right) {
            return self.is_empty(&differences);
        }
        if let Some(pairs) = self.paired_items(left, right) {
            let pairs = pairs.into_iter();
            let alike = Vec::from_iter(pairs.map(|(a, b)| self.compare(Comparison::Equal, a, b)));
            return self.and(alike);
        }
        for (list, other) in [(left, right), (right, left)] {
            let is_empty = |it: &Value| matches!(it, Value::List(it) if it.is_empty());
            if self.value(other).is_some_and(is_empty)
                && let Some(entries) = self.elements(list)
            {
                return self.is_empty(&entries);
            }
        }
        self.all_equal(vec![left, right])
    }

    fn is_empty(&mut self, entries: &[GuardedTerm]) -> Term {
        let has_any = self.any(entries, |_, _| TRUE);
        self.not(has_any)
    }

    fn contains(&mut self, collection: Term, wanted: Term) -> Term {
        let is_varying = self.value(collection).is_none();
        let Some(entries) = is_varying.then(|| self.elements(collection)).flatten() else {
            let bag = self.bag(collection);
            return self.call(Functor::Compare(Comparison::In), [wanted, bag]);
        };
        let is_there = self.any(&entries, |this, it| {
            this.compare(Comparison::Equal, it, wanted)
        });
        let is_defined = self.defined(collection);
        self.and([is_defined, is_there])
    }

    /// What a loop builds up under conditions comes out the same whichever round was first.
    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if condition == TRUE || then == otherwise {
            return then;
        }
        if condition == FALSE {
            return otherwise;
        }
        let unless = self.not(condition);
        match (then, otherwise) {
            (TRUE, _) if self.is_condition(otherwise) => return self.or([condition, otherwise]),
            (FALSE, _) if self.is_condition(otherwise) => return self.and([unless, otherwise]),
            (_, TRUE) if self.is_condition(then) => return self.or([unless, then]),
            (_, FALSE) if self.is_condition(then) => return self.and([condition, then]),
            _ => {}
        }
        if let Some(inner) = self
            .operands(otherwise, &Functor::If)
            .filter(|it| it[1] == then)
        {
            let either = self.or([condition, inner[0]]);
            return self.choose(either, then, inner[2]);
        }
        (self.choose_collection(condition, then, otherwise))
            .or_else(|| self.accumulated(condition, then, otherwise))
            .or_else(|| self.accumulated(unless, otherwise, then))
            .unwrap_or_else(|| self.call(Functor::If, [condition, then, otherwise]))
    }
}
