//! Values as the compiler knows them: a structure that is fixed, with nodes for what varies.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::graph::{FALSE, NodeId, TRUE};
use crate::compile::layout::LARGEST_NUMBERED_BOARD;
use crate::lang::model::{Board, Map, Offset, Set, Value};

/// A value that may be undefined. Its form means something only where it is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sym {
    pub defined: NodeId,
    pub form: Symbolic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbolic {
    /// Stands where no value is ever read, and fits any form.
    Absent,
    Known(Value),
    Scalar(ScalarKind, NodeId),
    Parts(Compound, Arc<[Symbolic]>),
    /// One of some constant collections, by its place among them.
    Lookup(Arc<Vec<Value>>, NodeId),
    /// Its length, and at least that many items.
    List(NodeId, StoredItems),
    Map(Set, StoredItems),
    /// A list or set of those entries whose guard holds.
    Guarded(CollectionKind, Arc<[GuardedElement]>),
    /// A list of cells.
    Line(Ray),
    /// The ints from one to the other inclusive.
    Range(NodeId, NodeId),
    /// A set, as a bit for each member of a universe.
    Bits(Set, Arc<[NodeId]>),
    /// A collection that Rust holds, by its handle.
    Boxed(NodeId),
}

/// A guard, and the element that is there where it holds.
pub type GuardedElement = (NodeId, Symbolic);

/// The node is the int, 0 or 1, the char's code, or the member's or cell's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    Bool,
    Int,
    Char,
    Member,
    Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compound {
    Tuple,
    Offset,
    /// On a large board: the row and column, counted from 0.
    Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionKind {
    List,
    /// A list in which no guard holds after one that fails.
    Prefix,
    /// A set whose entries ascend.
    Set,
    /// A set whose entries come in any order, and may repeat.
    Bag,
    /// A map, whose entries are pairs of key and value in any order.
    Map,
}

/// The cells that steps lead to, from a row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray {
    pub from: [NodeId; 2],
    pub by: [NodeId; 2],
    pub length: NodeId,
}

/// Items with stores laid over them, so that storing at a varying index leaves the rest alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredItems {
    pub base: Arc<Vec<Symbolic>>,
    pub stores: Vec<PendingStore>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingStore {
    pub when: NodeId,
    pub index: NodeId,
    pub value: Symbolic,
}

/// What sort of value a form is, whichever way it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Scalar(ScalarKind),
    Parts(Compound),
    List,
    Set,
    Map,
    /// Boxed or absent.
    Opaque,
}

/// Gives the values of nodes and handles, to make a form concrete.
pub trait Valuation {
    fn board(&self) -> Option<&Board>;
    fn node(&self, id: NodeId) -> i64;
    fn boxed(&self, handle: i64) -> Option<Value>;
}

impl Sym {
    pub const UNDEFINED: Self = Self {
        defined: FALSE,
        form: Symbolic::Absent,
    };

    pub fn known(value: Value) -> Self {
        match value {
            Value::Undefined => Self::UNDEFINED,
            _ => Symbolic::Known(value).into(),
        }
    }
}

impl From<Symbolic> for Sym {
    fn from(form: Symbolic) -> Self {
        match form {
            Symbolic::Absent => Self::UNDEFINED,
            _ => Self {
                defined: TRUE,
                form,
            },
        }
    }
}

impl From<Vec<Symbolic>> for StoredItems {
    fn from(base: Vec<Symbolic>) -> Self {
        Self {
            base: Arc::new(base),
            stores: Vec::new(),
        }
    }
}

pub fn numbers_its_cells(board: Option<&Board>) -> bool {
    board.is_some_and(|board| board.cell_count() <= LARGEST_NUMBERED_BOARD)
}

impl ScalarKind {
    pub fn number(value: &Value, board: Option<&Board>) -> i64 {
        match *value {
            Value::Bool(truth) => truth.into(),
            Value::Int(number) => number,
            Value::Char(ch) => u32::from(ch).into(),
            Value::Member(position) => position.into(),
            Value::Cell(cell) => board.and_then(|it| it.position(cell)).unwrap_or(0) as i64,
            _ => 0,
        }
    }

    pub fn value(self, number: i64, board: Option<&Board>) -> Option<Value> {
        Some(match self {
            Self::Bool => Value::Bool(number != 0),
            Self::Int => Value::Int(number),
            Self::Char => Value::Char(char::from_u32(number.try_into().ok()?)?),
            Self::Member => Value::Member(number.try_into().ok()?),
            Self::Cell => {
                let board = board.filter(|board| (number as u64) < board.cell_count())?;
                Value::Cell(board.nth(number as u64))
            }
        })
    }
}

impl Class {
    pub fn of(value: &Value, board: Option<&Board>) -> Self {
        match value {
            Value::Undefined => Self::Opaque,
            Value::Bool(_) => Self::Scalar(ScalarKind::Bool),
            Value::Int(_) => Self::Scalar(ScalarKind::Int),
            Value::Char(_) => Self::Scalar(ScalarKind::Char),
            Value::Member(_) => Self::Scalar(ScalarKind::Member),
            Value::Cell(_) if numbers_its_cells(board) => Self::Scalar(ScalarKind::Cell),
            Value::Cell(_) => Self::Parts(Compound::Cell),
            Value::Offset(_) => Self::Parts(Compound::Offset),
            Value::Tuple(_) => Self::Parts(Compound::Tuple),
            Value::List(_) => Self::List,
            Value::Set(_) => Self::Set,
            Value::Map(_) => Self::Map,
        }
    }
}

/// The parts of a tuple, offset or cell, as `Symbolic::Parts` has them.
pub fn parts_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Tuple(parts) => parts.to_vec(),
        Value::Offset(by) => vec![Value::Int(by.row), Value::Int(by.col)],
        Value::Cell(cell) => vec![Value::Int(cell.row.into()), Value::Int(cell.col.into())],
        _ => Vec::new(),
    }
}

impl Symbolic {
    pub fn class(&self, board: Option<&Board>) -> Class {
        match self {
            Self::Absent | Self::Boxed(_) => Class::Opaque,
            Self::Known(value) => Class::of(value, board),
            Self::Lookup(values, _) => Class::of(&values[0], board),
            Self::Scalar(kind, _) => Class::Scalar(*kind),
            Self::Parts(compound, _) => Class::Parts(*compound),
            Self::List(..)
            | Self::Line(_)
            | Self::Guarded(CollectionKind::List | CollectionKind::Prefix, _) => Class::List,
            Self::Map(..) | Self::Guarded(CollectionKind::Map, _) => Class::Map,
            Self::Guarded(..) | Self::Range(..) | Self::Bits(..) => Class::Set,
        }
    }

    pub fn as_known(&self) -> Option<&Value> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }

    /// The parts of a tuple, an offset, or a cell of a large board.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Parts(_, parts) => parts.to_vec(),
            Self::Known(value) => parts_of(value).into_iter().map(Self::Known).collect(),
            _ => Vec::new(),
        }
    }

    pub fn for_each_node(&self, visit: &mut impl FnMut(NodeId)) {
        match self {
            Self::Absent | Self::Known(_) => {}
            Self::Scalar(_, id) | Self::Lookup(_, id) | Self::Boxed(id) => visit(*id),
            Self::Parts(_, parts) => parts.iter().for_each(|part| part.for_each_node(visit)),
            Self::List(length, items) => {
                visit(*length);
                items.for_each_node(visit);
            }
            Self::Map(_, items) => items.for_each_node(visit),
            Self::Guarded(_, entries) => entries.iter().for_each(|(guard, element)| {
                visit(*guard);
                element.for_each_node(visit);
            }),
            Self::Line(line) => {
                (line.from.into_iter().chain(line.by).chain([line.length])).for_each(visit)
            }
            Self::Range(first, last) => [*first, *last].into_iter().for_each(visit),
            Self::Bits(_, words) => words.iter().copied().for_each(visit),
        }
    }

    /// The value that the form has. In a move that is already illegal there may be none.
    pub fn concrete(&self, given: &impl Valuation) -> Option<Value> {
        let each = |forms: &[Self]| {
            forms
                .iter()
                .map(|it| it.concrete(given))
                .collect::<Option<Vec<_>>>()
        };
        Some(match self {
            Self::Absent => return None,
            Self::Known(value) => value.clone(),
            Self::Scalar(kind, id) => kind.value(given.node(*id), given.board())?,
            Self::Parts(compound, parts) => match (compound, each(parts)?) {
                (Compound::Tuple, parts) => Value::tuple(parts),
                (Compound::Offset, parts) => {
                    Value::Offset(Offset::new(parts[0].int(), parts[1].int()))
                }
                (Compound::Cell, parts) => {
                    Value::Cell(given.board()?.at(parts[0].int(), parts[1].int())?)
                }
            },
            Self::Lookup(values, index) => values.get(given.node(*index) as usize)?.clone(),
            Self::List(length, items) => {
                Value::list(items.concrete(given.node(*length) as usize, given)?)
            }
            Self::Map(keys, items) => {
                Map::new(keys.clone(), items.concrete(items.base.len(), given)?).into()
            }
            Self::Guarded(order, entries) => {
                let present = entries.iter().filter(|(guard, _)| given.node(*guard) != 0);
                let elements: Vec<Value> = present
                    .map(|(_, it)| it.concrete(given))
                    .collect::<Option<_>>()?;
                match order {
                    CollectionKind::List | CollectionKind::Prefix => Value::list(elements),
                    CollectionKind::Set | CollectionKind::Bag => Value::set(elements),
                    CollectionKind::Map => crate::lang::eval::map_of_pairs(elements.into_iter()),
                }
            }
            Self::Line(line) => {
                let (board, [from, by]) = (
                    given.board()?,
                    [line.from, line.by].map(|it| it.map(|id| given.node(id))),
                );
                let ray = board.ray(board.at(from[0], from[1])?, Offset::new(by[0], by[1]));
                Value::list(ray.take(given.node(line.length) as usize).map(Value::Cell))
            }
            Self::Range(first, last) => {
                Value::Set(Set::range(given.node(*first), given.node(*last)))
            }
            Self::Bits(universe, words) => {
                let words: Vec<i64> = words.iter().map(|&word| given.node(word)).collect();
                let bits = (0..universe.len())
                    .filter(|bit| words[*bit as usize / 64] >> (bit % 64) & 1 != 0);
                Value::Set(Set::ascending(bits.map(|bit| universe.nth(bit))))
            }
            Self::Boxed(handle) => given.boxed(given.node(*handle))?,
        })
    }
}

impl StoredItems {
    fn for_each_node(&self, visit: &mut impl FnMut(NodeId)) {
        self.base.iter().for_each(|item| item.for_each_node(visit));
        for store in &self.stores {
            visit(store.when);
            visit(store.index);
            store.value.for_each_node(visit);
        }
    }

    fn concrete(&self, length: usize, given: &impl Valuation) -> Option<Vec<Value>> {
        let mut items: Vec<&Symbolic> = self.base.get(..length)?.iter().collect();
        for store in self
            .stores
            .iter()
            .filter(|store| given.node(store.when) != 0)
        {
            *items.get_mut(given.node(store.index) as usize)? = &store.value;
        }
        items.into_iter().map(|item| item.concrete(given)).collect()
    }
}

/// A constant may be a grid of millions, so of a collection only the length is hashed.
impl Hash for Symbolic {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Known(value @ (Value::List(_) | Value::Set(_) | Value::Map(_))) => {
                value.elements().len().hash(hasher);
            }
            Self::Known(value) => value.hash(hasher),
            _ => self.for_each_node(&mut |id| id.hash(hasher)),
        }
    }
}
