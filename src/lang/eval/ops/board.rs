//! Cells, offsets and shapes.

use rustc_hash::FxHashSet;

use super::{Computed, Operations, Problem, mistyped, numbers};
use crate::lang::model::{Cell, Map, Offset, Op, Set, Type, Value};

impl Operations<'_, '_> {
    pub(super) fn on_board(&mut self, op: &Op, operands: &[Value]) -> Computed {
        use Value::{Cell as At, Int, Offset as By};
        let negated = |number| numbers::unary(&Op::Negate, number);
        Ok(match (op, operands) {
            (Op::Negate, &[By(by)]) => By(each_part(&Op::Subtract, Offset::new(0, 0), by)?),
            (Op::Add | Op::Subtract, &[By(a), By(b)]) => By(each_part(op, a, b)?),
            (Op::Multiply, &[By(by), Int(times)] | &[Int(times), By(by)]) => {
                By(each_part(op, by, Offset::new(times, times))?)
            }
            (Op::Add, &[At(cell), By(by)] | &[By(by), At(cell)]) => {
                self.board().step(cell, by).into()
            }
            (Op::Subtract, &[At(cell), By(by)]) => {
                let back = Offset::new(negated(by.row)?, negated(by.col)?);
                self.board().step(cell, back).into()
            }
            (Op::Subtract, &[At(to), At(from)]) => By(to.minus(from)),
            (Op::Add | Op::Subtract, [shape @ Value::Set(_), other])
            | (Op::Add, [other, shape @ Value::Set(_)]) => {
                let moved = self.each(shape, |this, member| {
                    this.on_board(op, &[member, other.clone()])
                })?;
                moved.map_or(Value::Undefined, Value::set)
            }

            (Op::Clockwise, &[By(by)]) => By(Offset::new(by.col, negated(by.row)?)),
            (Op::Counterclockwise, &[By(by)]) => By(Offset::new(negated(by.col)?, by.row)),
            (Op::Manhattan, &[By(by)]) => manhattan(by)?,
            (Op::Manhattan, &[At(a), At(b)]) => manhattan(a.minus(b))?,
            (Op::Cells, [Value::Map(grid), wanted @ ..]) => {
                self.fuel.reserve(grid.len())?;
                let holders = (0..)
                    .zip(grid.values().test(|it| wanted.contains(it)))
                    .filter(|it| it.1);
                Value::Set(Set::ascending(
                    holders.map(|(position, _)| grid.keys().nth(position)),
                ))
            }
            (Op::Neighbours, &[At(cell)]) => {
                let steps = Offset::ORTHOGONAL.into_iter();
                Value::set(steps.filter_map(|by| self.board().step(cell, by)).map(At))
            }
            (Op::Neighbours, [At(cell), offsets @ ..]) => {
                let steps = self.steps(offsets)?.into_iter();
                Value::set(steps.filter_map(|by| self.board().step(*cell, by)).map(At))
            }
            (Op::Ray, &[At(from), By(by)]) => {
                self.fuel
                    .reserve(self.board().ray(from, by).count() as u64)?;
                Value::list(self.board().ray(from, by).map(At))
            }
            (Op::Between, &[At(from), At(to)]) => match self.board().between(from, to) {
                Some(cells) => self.weighed(Value::list(cells.into_iter().map(At)))?,
                None => Value::Undefined,
            },
            (Op::Flood, [At(from), through, offsets @ ..]) => {
                let (through, steps) = (self.set_of(through)?, self.steps(offsets)?);
                self.flood(*from, &through, &steps)?
            }
            _ => mistyped(op, operands),
        })
    }

    /// The optional last argument of `neighbours`, `flood` and `distances_from`.
    pub(super) fn steps(&mut self, offsets: &[Value]) -> Result<Vec<Offset>, Problem> {
        Ok(match offsets.first() {
            Some(given) => self
                .fuel
                .walk(given.elements())?
                .map(|it| it.offset())
                .collect(),
            None => Offset::ORTHOGONAL.to_vec(),
        })
    }

    fn flood(&mut self, from: Cell, through: &Set, steps: &[Offset]) -> Computed {
        let mut reached = FxHashSet::from_iter([from]);
        let mut waiting = vec![from];
        while let Some(cell) = waiting.pop() {
            self.fuel.charge(steps.len() as u64)?;
            if reached.len() as u64 > crate::lang::model::MAX_ELEMENTS {
                return Err(Problem::TooLarge);
            }
            for next in steps.iter().filter_map(|&by| self.board().step(cell, by)) {
                if through.contains(&Value::Cell(next)) && reached.insert(next) {
                    waiting.push(next);
                }
            }
        }
        Ok(Value::set(reached.into_iter().map(Value::Cell)))
    }

    pub(super) fn coerce(&mut self, value: &Value, ty: &Type) -> Computed {
        Ok(match (value, ty) {
            (Value::Tuple(pair), Type::Cell) => {
                self.board().numbered(pair[0].int(), pair[1].int()).into()
            }
            (Value::Tuple(pair), Type::Offset) => {
                Value::Offset(Offset::new(pair[0].int(), pair[1].int()))
            }
            (Value::Tuple(parts), Type::Tuple(types)) => {
                let parts =
                    std::iter::zip(&**parts, &**types).map(|(part, ty)| self.coerce(part, ty));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                self.apply(&Op::MakeTuple, &parts)?
            }
            (Value::Set(_), Type::Map(..)) => Map::default().into(),
            // A range or the board holds no pair, and may be too large to go through.
            (Value::Set(set), _) if set.listed().is_empty() => value.clone(),
            (Value::List(_) | Value::Set(_), Type::List(element) | Type::Set(element)) => {
                match (
                    self.each(value, |this, it| this.coerce(&it, element))?,
                    value,
                ) {
                    (None, _) => Value::Undefined,
                    (Some(members), Value::Set(_)) => Value::set(members),
                    (Some(elements), _) => Value::list(elements),
                }
            }
            (Value::Map(map), Type::Map(key_type, item_type)) => {
                let mut entries = Vec::new();
                for (key, item) in map.entries() {
                    entries.extend([self.coerce(&key, key_type)?, self.coerce(item, item_type)?]);
                }
                self.apply(&Op::MakeMap, &entries)?
            }
            _ => value.clone(),
        })
    }

    /// Changes each element. If one becomes undefined there is no result.
    fn each(
        &mut self,
        collection: &Value,
        mut change: impl FnMut(&mut Self, Value) -> Computed,
    ) -> Result<Option<Vec<Value>>, Problem> {
        let changed = self
            .fuel
            .walk(collection.elements())?
            .map(|it| change(self, it));
        let changed = changed.collect::<Result<Vec<_>, _>>()?;
        Ok(changed.iter().all(Value::is_defined).then_some(changed))
    }
}

fn each_part(op: &Op, a: Offset, b: Offset) -> Result<Offset, Problem> {
    Ok(Offset::new(
        numbers::binary(op, a.row, b.row)?,
        numbers::binary(op, a.col, b.col)?,
    ))
}

fn manhattan(by: Offset) -> Computed {
    let distance = |part| numbers::unary(&Op::Abs, part);
    numbers::binary(&Op::Add, distance(by.row)?, distance(by.col)?).map(Value::Int)
}
