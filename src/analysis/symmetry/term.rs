//! Values that depend on a state which is not known, each stored once and in a normal form.
//!
//! Equal terms have equal values in every state. A term stands for what the interpreter gives
//! wherever that meets no error, and for some value or other where it meets one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::lang::model::{Comparison, Op, Scatter, Set, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);
pub const UNDEFINED: Term = Term(2);

/// A guard, and an element that counts only where the guard holds.
pub type GuardedTerm = (Term, Term);

/// In operands, for a node besides its own.
const WORK_OF_A_NODE: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TermNode {
    Constant(Value),
    Call(Functor, Rc<[Term]>),
    /// The entries are sorted, but for a list's.
    Fold(Fold, Rc<[GuardedTerm]>),
    Map(Set, Rc<[Term]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    List,
    /// A list of which the order is left out.
    Bag,
    Set,
    /// The one entry that counts, or undefined if none does.
    Cases,
    /// An operator that is associative and commutative.
    Operator(Op),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Functor {
    /// An item of the variable that is `unordered`.
    Item(usize),
    /// Whether no item before this one equals it.
    IsFirst,
    Variable(usize),
    /// Only names a local that a loop carries.
    Local(usize),
    /// The element in hand at this depth of nesting or, with a name, a value that a loop carries.
    Bound(usize),

    And,
    Not,
    /// False where its operand is undefined.
    Truth,
    If,
    /// `Equal` may have any number of operands.
    Compare(Comparison),
    IsDefined,
    /// Its operand, where a move is illegal unless that is defined.
    Stored,
    /// Whether working out its operand is an error.
    Fails,

    Apply(Op),
    Interpolate,
    /// A collection with a value put at some indices. A local map may gain a key.
    Store {
        scatter: Option<Scatter>,
        is_local: bool,
    },
    /// As an entry, all the elements of a collection.
    Splice,
    /// The lists that the second operand gives for each element of the first, end to end.
    Over(usize),
    /// All that the rounds of a loop at this depth do.
    Loop(usize),
    /// One part of a loop or a record, by name.
    Field,
    /// The expression at this address, given all that it can read.
    Opaque(usize),
    /// Its operands side by side, even if they are undefined.
    Record,
}

pub struct Terms {
    nodes: Vec<TermNode>,
    /// For each term, whether it is defined in every state.
    are_defined: Vec<bool>,
    numbers: FxHashMap<TermNode, Term>,
    pub(super) bags: FxHashMap<Term, Term>,
    pub work: u64,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            are_defined: Vec::new(),
            numbers: FxHashMap::default(),
            bags: FxHashMap::default(),
            work: 0,
        };
        let first = [Value::Bool(false), Value::Bool(true), Value::Undefined];
        assert_eq!(first.map(|it| terms.constant(it)), [FALSE, TRUE, UNDEFINED]);
        terms
    }
}

impl Terms {
    pub fn node(&self, term: Term) -> &TermNode {
        &self.nodes[term.0 as usize]
    }

    pub fn constant(&mut self, value: Value) -> Term {
        self.work += value.weight();
        self.intern(TermNode::Constant(value))
    }

    pub fn int(&mut self, number: usize) -> Term {
        self.constant(Value::Int(number as i64))
    }

    /// A node just as it is given.
    pub fn call(&mut self, head: Functor, operands: impl IntoIterator<Item = Term>) -> Term {
        self.intern(TermNode::Call(head, operands.into_iter().collect()))
    }

    pub fn value(&self, term: Term) -> Option<&Value> {
        match self.node(term) {
            TermNode::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn values(&self, terms: impl IntoIterator<Item = Term>) -> Option<Vec<Value>> {
        terms
            .into_iter()
            .map(|it| self.value(it).cloned())
            .collect()
    }

    pub fn operands(&self, term: Term, wanted: &Functor) -> Option<Rc<[Term]>> {
        match self.node(term) {
            TermNode::Call(head, operands) if head == wanted => Some(Rc::clone(operands)),
            _ => None,
        }
    }

    pub fn operand(&self, term: Term, wanted: &Functor) -> Option<Term> {
        self.operands(term, wanted).map(|it| it[0])
    }

    pub fn entries(&self, term: Term, wanted: &Fold) -> Option<Rc<[GuardedTerm]>> {
        match self.node(term) {
            TermNode::Fold(fold, entries) if fold == wanted => Some(Rc::clone(entries)),
            _ => None,
        }
    }

    pub fn is_defined(&self, term: Term) -> bool {
        self.are_defined[term.0 as usize]
    }

    pub(super) fn intern(&mut self, node: TermNode) -> Term {
        self.work += match &node {
            TermNode::Constant(_) => 1,
            TermNode::Call(_, operands) | TermNode::Map(_, operands) => 1 + operands.len() as u64,
            TermNode::Fold(_, entries) => 1 + entries.len() as u64,
        };
        if let Some(&term) = self.numbers.get(&node) {
            return term;
        }
        let term = Term(self.nodes.len() as u32);
        self.work += WORK_OF_A_NODE;
        self.are_defined.push(self.is_always_defined(&node));
        self.nodes.push(node.clone());
        self.numbers.insert(node, term);
        term
    }

    fn is_always_defined(&self, node: &TermNode) -> bool {
        let all = |terms: &[Term]| terms.iter().all(|&it| self.is_defined(it));
        match node {
            TermNode::Constant(value) => value.is_defined(),
            TermNode::Map(_, items) => all(items),
            TermNode::Fold(Fold::Cases, _) => false,
            TermNode::Fold(_, entries) => entries.iter().all(|it| self.is_defined(it.1)),
            TermNode::Call(head, operands) => match head {
                // These can leave the board. Sums of ints are folds.
                Functor::Apply(Op::Add | Op::Subtract | Op::Cell | Op::Between | Op::Coerce(_))
                | Functor::Field
                | Functor::Opaque(_) => false,
                Functor::Bound(_) => operands.is_empty(),
                Functor::Apply(_) | Functor::Store { .. } | Functor::Splice | Functor::If => {
                    all(operands)
                }
                Functor::Over(_) => self.is_defined(operands[1]),
                _ => true,
            },
        }
    }
}
