//! Lowers comprehensions. An unrolled one is its elements, each with a guard. Any other is a
//! loop, and a `sum` or the like of it is worked out in that loop, with no list in between.

use super::flow::Escape;
use super::graph::{NodeId, TRUE};
use super::iteration::UNROLLING_ALLOWANCE;
use super::site::CallKind;
use super::symbolic::{CollectionKind, Compound, GuardedElement, ScalarKind, Sym, Symbolic};
use super::{Lowered, Lowerer};
use crate::lang::model::{Clause, Collector, Comprehension, Expr, ExprKind, Op, Set, Type, Value};

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowerer<'a>) -> Lowered<()>;

/// The elements of an unrolled comprehension.
struct Unrolled {
    entries: Vec<GuardedElement>,
    defined: NodeId,
    /// Whether the last collection gone through has no gaps.
    is_prefix: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn comprehend(
        &mut self,
        comprehension: &'a Comprehension,
        ty: &Type,
    ) -> Lowered<Sym> {
        let Comprehension {
            collector,
            element,
            clauses,
        } = comprehension;
        let truth = match collector {
            Collector::Any => self.ever(clauses, element, true)?,
            Collector::All => {
                let fails = self.ever(clauses, element, false)?;
                self.graph.not(fails)
            }
            Collector::First => {
                return self.returning(|this| {
                    this.each_binding(clauses, &mut |this| {
                        let first = this.value(element)?;
                        this.raise(TRUE, Escape::Return(first));
                        Ok(())
                    })?;
                    this.raise(TRUE, Escape::Missing);
                    Ok(Sym::UNDEFINED)
                });
            }
            Collector::Count => {
                return self.total(clauses, Sym::known(Value::Int(0)), |this, count| {
                    let (count, holds) = (this.scalar(&count.form), this.holds(element)?);
                    let sum = this.graph.add(count, holds);
                    Ok(this.scalar_form(ScalarKind::Int, sum).into())
                });
            }
            Collector::List | Collector::Set | Collector::Map => {
                return self.collect(comprehension, ty);
            }
        };
        Ok(self.scalar_form(ScalarKind::Bool, truth).into())
    }

    /// Whether the condition is ever `wanted`.
    pub(super) fn ever(
        &mut self,
        clauses: &'a [Clause],
        condition: &'a Expr,
        wanted: bool,
    ) -> Lowered<NodeId> {
        let found = self.returning(|this| {
            this.each_binding(clauses, &mut |this| {
                let holds = this.holds(condition)?;
                let found = Escape::Return(Sym::known(Value::Bool(true)));
                if wanted {
                    this.raise(holds, found)
                } else {
                    this.raise_unless(holds, found)
                }
                Ok(())
            })?;
            Ok(Sym::known(Value::Bool(false)))
        })?;
        Ok(self.scalar(&found.form))
    }

    /// Lowers `sum`, `min`, `max` or `union` of a comprehension, and declines anything else.
    pub(super) fn reduce(
        &mut self,
        op: &Op,
        operands: &'a [Expr],
        ty: &Type,
    ) -> Lowered<Option<Sym>> {
        let (Op::Sum | Op::Min | Op::Max | Op::Union, [operand]) = (op, operands) else {
            return Ok(None);
        };
        let comprehension = match &operand.kind {
            ExprKind::Comprehension(it)
                if it.collector == Collector::List && !operand.is_constant() =>
            {
                it
            }
            _ => return Ok(None),
        };
        Ok(Some(match (self.unroll(comprehension)?, op) {
            (Some(list), _) => self.strictly(&[list], |this, forms| this.apply(op, forms, ty)),
            (None, Op::Sum) => self.accumulate(
                comprehension,
                Symbolic::Known(Value::Int(0)),
                |this, pair| this.apply(&Op::Add, pair, ty),
            )?,
            (None, Op::Union) => self.accumulate(comprehension, empty_set(), |this, pair| {
                let members = this.apply(&Op::Set, &pair[1..], ty);
                this.strictly(&[pair[0].clone().into(), members], |this, it| {
                    this.apply(&Op::BitOr, it, ty)
                })
            })?,
            (None, _) => self.extreme_in_loop(op, comprehension, ty)?,
        }))
    }

    fn extreme_in_loop(
        &mut self,
        op: &Op,
        comprehension: &'a Comprehension,
        ty: &Type,
    ) -> Lowered<Sym> {
        let progress = |has_begun, best| {
            Symbolic::Parts(
                Compound::Tuple,
                [Symbolic::Known(Value::Bool(has_begun)), best].into(),
            )
        };
        let found = self.accumulate(
            comprehension,
            progress(false, Symbolic::Absent),
            |this, pair| {
                let (has_begun, best) = (this.part(&pair[0], 0), this.part(&pair[0], 1));
                let has_begun = this.scalar(&has_begun);
                let rivals = [
                    Sym {
                        defined: has_begun,
                        form: best,
                    },
                    pair[1].clone().into(),
                ];
                let better = this.strictly(&rivals, |this, rivals| this.apply(op, rivals, ty));
                progress(true, this.choose_form(has_begun, &better.form, &pair[1])).into()
            },
        )?;
        Ok(self.strictly(&[found], |this, found| {
            let has_begun = this.part(&found[0], 0);
            let has_begun = this.scalar(&has_begun);
            this.raise_unless(has_begun, Escape::Missing);
            this.part(&found[0], 1).into()
        }))
    }

    fn collect(&mut self, comprehension: &'a Comprehension, ty: &Type) -> Lowered<Sym> {
        let list = match (self.unroll(comprehension)?, comprehension.collector) {
            (Some(list), _) => list,
            (None, Collector::Set) => {
                return self.accumulate(comprehension, empty_set(), |this, pair| {
                    let member = this.apply(&Op::MakeSet, &pair[1..], ty);
                    this.strictly(&[pair[0].clone().into(), member], |this, it| {
                        this.apply(&Op::BitOr, it, ty)
                    })
                });
            }
            (None, _) => {
                let start = Symbolic::Boxed(self.boxed(&Symbolic::Known(Value::list([]))));
                let link = |this: &mut Self, task, operands: &[Symbolic]| {
                    Symbolic::Boxed(this.call_checked(task, operands)).into()
                };
                let chain = self.accumulate(comprehension, start, |this, pair| {
                    link(this, CallKind::Link, pair)
                })?;
                self.strictly(&[chain], |this, chain| link(this, CallKind::Unlink, chain))
            }
        };
        Ok(
            self.strictly(&[list], |this, list| match comprehension.collector {
                Collector::Set => this.apply(&Op::Set, list, ty),
                Collector::Map => this.map_of_pairs(&list[0], ty),
                _ => list[0].clone().into(),
            }),
        )
    }

    /// The list of elements, if every loop can be unrolled.
    fn unroll(&mut self, comprehension: &'a Comprehension) -> Lowered<Option<Sym>> {
        self.attempt(UNROLLING_ALLOWANCE, |this| {
            let mut unrolled = Unrolled {
                entries: Vec::new(),
                defined: TRUE,
                is_prefix: false,
            };
            if !this.unroll_clauses(
                &comprehension.clauses,
                &comprehension.element,
                &mut unrolled,
            )? {
                return Ok(None);
            }
            let is_prefix = unrolled.is_prefix && comprehension.clauses.len() == 1;
            let order = if is_prefix {
                CollectionKind::Prefix
            } else {
                CollectionKind::List
            };
            Ok(Some(Sym {
                defined: unrolled.defined,
                form: this.guarded(order, unrolled.entries),
            }))
        })
    }

    fn unroll_clauses(
        &mut self,
        clauses: &'a [Clause],
        element: &'a Expr,
        into: &mut Unrolled,
    ) -> Lowered<bool> {
        // `under` forgets what a branch gave if it never ends, so refusals are noted here.
        let mut can_unroll = true;
        match clauses {
            [] => {
                let Sym { defined, form } = self.value(element)?;
                let is_sound = self.graph.implies(self.flow.path, defined);
                into.defined = self.graph.and(into.defined, is_sound);
                into.entries.push((self.flow.path, form));
            }
            [Clause::If(condition), rest @ ..] => {
                let holds = self.holds(condition)?;
                self.under(holds, |this| {
                    this.unroll_clauses(rest, element, into)
                        .map(|can| can_unroll = can)
                })?;
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let collection = self.value(source)?;
                let Some(entries) = self.unrollable(&collection.form) else {
                    return Ok(false);
                };
                into.is_prefix = collection.form.has_no_gaps();
                for (guard, member) in entries {
                    let is_there = self.graph.and(collection.defined, guard);
                    self.bind(pattern, member.into());
                    self.under(is_there, |this| {
                        this.with_own_locals(|this| this.unroll_clauses(rest, element, into))
                            .map(|can| can_unroll = can)
                    })?;
                    if !can_unroll {
                        break;
                    }
                }
            }
        }
        Ok(can_unroll)
    }

    /// Folds the elements into a total, which is undefined once an element is.
    fn accumulate(
        &mut self,
        comprehension: &'a Comprehension,
        start: Symbolic,
        step: impl Fn(&mut Self, &[Symbolic]) -> Sym,
    ) -> Lowered<Sym> {
        self.total(&comprehension.clauses, start.into(), |this, total| {
            let element = this.value(&comprehension.element)?;
            Ok(this.strictly(&[total, element], &step))
        })
    }

    fn total(
        &mut self,
        clauses: &'a [Clause],
        start: Sym,
        mut step: impl FnMut(&mut Self, Sym) -> Lowered<Sym>,
    ) -> Lowered<Sym> {
        let slot = self.env.totals.len();
        self.env.totals.push(start);
        self.each_binding(clauses, &mut |this| {
            let total = this.env.totals[slot].clone();
            this.env.totals[slot] = step(this, total)?;
            Ok(())
        })?;
        Ok(self.env.totals.remove(slot))
    }

    fn each_binding(&mut self, clauses: &'a [Clause], visit: Visit<'_, 'a>) -> Lowered<()> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => {
                let holds = self.holds(condition)?;
                self.when(holds, |this| this.each_binding(rest, visit))
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let collection = self.value(source)?;
                self.for_each(source, &collection, &mut |this, member| {
                    this.bind(pattern, member.into());
                    this.each_binding(rest, visit)
                })
            }
        }
    }
}

fn empty_set() -> Symbolic {
    Symbolic::Known(Value::Set(Set::default()))
}
