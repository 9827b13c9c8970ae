//! Comparisons and membership.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{FALSE, NodeId, TRUE};
use crate::compile::lower::site::CallKind;
use crate::compile::lower::symbolic::{Class, Symbolic};
use crate::lang::model::{Comparison, Type, Value};

impl Lowerer<'_> {
    pub(in crate::compile::lower) fn compare(
        &mut self,
        how: Comparison,
        a: &Symbolic,
        b: &Symbolic,
    ) -> NodeId {
        if *a == Symbolic::Absent || *b == Symbolic::Absent {
            return FALSE;
        }
        let (task, operands) = (CallKind::Compare(how), [a.clone(), b.clone()]);
        let is_scalar = matches!(self.class(b), Class::Scalar(_));
        let result = match if is_scalar {
            None
        } else {
            self.tabulate_one_root(&task, &operands)
        } {
            Some(tabulated) => tabulated,
            None => match self.compare_directly(how, a, b) {
                Some(holds) => return holds,
                None => self.call_runtime(task, &operands, &Type::Bool),
            },
        };
        self.scalar(&result.form)
    }

    pub(super) fn equal(&mut self, a: &Symbolic, b: &Symbolic) -> NodeId {
        self.compare(Comparison::Equal, a, b)
    }

    /// In the order of values, which for sets is not that of `<=`.
    pub(super) fn precedes(&mut self, a: &Symbolic, b: &Symbolic) -> NodeId {
        self.compare(Comparison::Less, a, b)
    }

    fn compare_directly(&mut self, how: Comparison, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        let class = self.class(a);
        let (holds, is_negated) = match (how, class) {
            (Comparison::In | Comparison::NotIn, _) => {
                (self.contains(b, a)?, how == Comparison::NotIn)
            }
            _ if class != self.class(b) || class == Class::Opaque => return None,
            (Comparison::Equal, _) => (self.are_equal(class, a, b)?, false),
            (Comparison::NotEqual, _) => (self.are_equal(class, a, b)?, true),
            (Comparison::LessOrEqual, Class::Set) => (self.is_subset(a, b)?, false),
            (Comparison::GreaterOrEqual, Class::Set) => (self.is_subset(b, a)?, false),
            (Comparison::Less, _) => (self.is_less(class, a, b)?, false),
            (Comparison::Greater, _) => (self.is_less(class, b, a)?, false),
            (Comparison::LessOrEqual, _) => (self.is_less(class, b, a)?, true),
            (Comparison::GreaterOrEqual, _) => (self.is_less(class, a, b)?, true),
        };
        Some(if is_negated {
            self.graph.not(holds)
        } else {
            holds
        })
    }

    fn are_equal(&mut self, class: Class, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        let (left, right) = match class {
            _ if a == b => return Some(TRUE),
            Class::Scalar(_) => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                return Some(self.graph.equal(a, b));
            }
            Class::Set => return self.are_equal_sets(a, b),
            Class::List => return self.are_equal_lists(a, b),
            Class::Map => {
                let ((keys, left), (others, right)) = (self.map_items(a)?, self.map_items(b)?);
                if keys != others {
                    return Some(FALSE);
                }
                (self.flatten(&left), self.flatten(&right))
            }
            _ => (a.parts(), b.parts()),
        };
        let each: Vec<NodeId> = left
            .iter()
            .zip(&right)
            .map(|(a, b)| self.equal(a, b))
            .collect();
        Some(self.graph.all(each))
    }

    fn are_equal_lists(&mut self, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        if let Some(other) = [(a, b), (b, a)]
            .into_iter()
            .find(|it| it.0.is_known_empty())
        {
            return self.is_empty(other.1);
        }
        let ((m, left), (n, right)) = (self.dense(a)?, self.dense(b)?);
        let length = if self.graph.as_constant(m).is_some() {
            m
        } else {
            n
        };
        let mut equal = self.graph.equal(m, n);
        for (index, (a, b)) in left.iter().zip(&right).enumerate() {
            let (is_used, is_same) = (self.graph.is_among(index, length), self.equal(a, b));
            let agrees = self.graph.implies(is_used, is_same);
            equal = self.graph.and(equal, agrees);
        }
        Some(equal)
    }

    fn is_less(&mut self, class: Class, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        let (left, right, shared, mut is_less) = match class {
            Class::Scalar(_) => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                return Some(self.graph.less(a, b));
            }
            Class::Parts(_) => (a.parts(), b.parts(), self.graph.constant(i64::MAX), FALSE),
            Class::List | Class::Set => {
                let ((m, left), (n, right)) = (self.dense(a)?, self.dense(b)?);
                let shared = self
                    .graph
                    .binary(crate::compile::lower::graph::Binary::Min, m, n);
                (left, right, shared, self.graph.less(m, n))
            }
            _ => return None,
        };
        for (index, (a, b)) in left.iter().zip(&right).enumerate().rev() {
            let (is_used, is_same) = (self.graph.is_among(index, shared), self.equal(a, b));
            let (decides, precedes) = (self.graph.and_not(is_used, is_same), self.precedes(a, b));
            is_less = self.graph.select(decides, precedes, is_less);
        }
        Some(is_less)
    }

    pub(super) fn contains(&mut self, collection: &Symbolic, element: &Symbolic) -> Option<NodeId> {
        match collection {
            Symbolic::Known(Value::Set(set)) | Symbolic::Map(set, _) => {
                return Some(self.position_in(set, element).0);
            }
            Symbolic::Known(Value::Map(map)) => {
                return Some(self.position_in(map.keys(), element).0);
            }
            Symbolic::Known(list) => {
                return Some(
                    self.position_in(&list.elements().iter().collect(), element)
                        .0,
                );
            }
            &Symbolic::Range(first, last) => {
                let number = self.scalar(element);
                let bounds = [
                    self.graph.at_most(first, number),
                    self.graph.at_most(number, last),
                ];
                return Some(self.graph.all(bounds));
            }
            _ => {}
        }
        if collection.prefers_bits()
            && let Some((universe, words)) = self.bits(collection)
        {
            let (found, position) = self.position_in(&universe, element);
            let is_set = self.bit(&words, position);
            return Some(self.graph.and(found, is_set));
        }
        let mut found = FALSE;
        for (guard, member) in self.members(collection)? {
            let is_same = self.equal(&member, element);
            let is_here = self.graph.and(guard, is_same);
            found = self.graph.or(found, is_here);
        }
        Some(found)
    }
}
