//! Between the members of a constant set and their positions in it.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, FALSE, Interval, NodeId, TRUE, ZERO};
use crate::compile::lower::site::CallKind;
use crate::compile::lower::symbolic::{Class, Compound, ScalarKind, Symbolic, parts_of};
use crate::lang::model::{Cell, Set, Type, Value};

const MOST_COMPARED: u64 = 64;
const MOST_CODES: u64 = 1 << 62;

impl Lowerer<'_> {
    /// Whether a value is a member, and if so its position.
    pub(in crate::compile::lower) fn position_in(
        &mut self,
        set: &Set,
        value: &Symbolic,
    ) -> (NodeId, NodeId) {
        if set.is_empty() || *value == Symbolic::Absent {
            return (FALSE, ZERO);
        }
        if let Some(found) = self.position_directly(set, value) {
            return found;
        }
        let found = self.call_runtime(
            CallKind::Position(set.clone()),
            std::slice::from_ref(value),
            &Type::Int,
        );
        (found.defined, self.scalar(&found.form))
    }

    fn position_directly(&mut self, set: &Set, value: &Symbolic) -> Option<(NodeId, NodeId)> {
        let class = self.class(value);
        let is_whole_board = |this: &Self| set.len() == this.the_board().cell_count();
        match (class, set.as_range()) {
            _ if matches!(value, Symbolic::Known(_) | Symbolic::Lookup(..)) => None,
            (Class::Scalar(_), Some((first, last))) => {
                let number = self.scalar(value);
                let position = self.graph.with(Binary::Subtract, number, first);
                Some((
                    self.graph.is_within(number, Interval::new(first, last)),
                    position,
                ))
            }
            (Class::Scalar(ScalarKind::Cell), _) if is_whole_board(self) => {
                Some((TRUE, self.scalar(value)))
            }
            (Class::Parts(Compound::Cell), _) if is_whole_board(self) => {
                let [row, col] = self.coordinates(value);
                Some((TRUE, self.position_on_board(row, col).1))
            }
            (Class::Scalar(_), _) => {
                let numbers: Vec<i64> = set
                    .iter()
                    .map(|it| ScalarKind::number(&it, self.board()))
                    .collect();
                let number = self.scalar(value);
                Some(self.graph.position_among(&numbers, number))
            }
            _ => {
                let task = CallKind::Position(set.clone());
                if let Some(found) = self.tabulate_one_root(&task, std::slice::from_ref(value)) {
                    return Some((found.defined, self.scalar(&found.form)));
                }
                let by_parts =
                    matches!(class, Class::Parts(_)).then(|| self.position_by_parts(set, value));
                by_parts
                    .flatten()
                    .or_else(|| self.position_by_comparing(set, value))
            }
        }
    }

    /// Numbers each part among the values that it has in the set, and looks the whole up.
    fn position_by_parts(&mut self, set: &Set, value: &Symbolic) -> Option<(NodeId, NodeId)> {
        if self.class(value) == Class::Parts(Compound::Cell) {
            let ([row, col], cols) = (self.coordinates(value), i64::from(self.the_board().cols));
            let square = |it: Cell| i64::from(it.row) * cols + i64::from(it.col);
            let squares = Vec::from_iter(set.iter().map(|it| square(it.cell())));
            let above = self.graph.with(Binary::Multiply, row, cols);
            let square = self.graph.add(above, col);
            return Some(self.graph.position_among(&squares, square));
        }
        let members: Vec<Vec<Value>> = set.iter().map(|member| parts_of(&member)).collect();
        let (mut found, mut code, mut size) = (TRUE, ZERO, 1u64);
        let mut codes = vec![0; members.len()];
        for (index, part) in value.parts().iter().enumerate() {
            let column: Set = members.iter().map(|member| member[index].clone()).collect();
            size = size
                .checked_mul(column.len())
                .filter(|&size| size <= MOST_CODES)?;
            for (code, member) in codes.iter_mut().zip(&members) {
                *code = *code * column.len() as i64 + column.position(&member[index])? as i64;
            }
            let (is_member, position) = self.position_in(&column, part);
            let position = self
                .graph
                .clamp(position, Interval::indices(column.len() as usize));
            let scaled = self.graph.with(Binary::Multiply, code, column.len() as i64);
            (found, code) = (
                self.graph.and(found, is_member),
                self.graph.add(scaled, position),
            );
        }
        let (is_member, position) = self.graph.position_among(&codes, code);
        Some((self.graph.and(found, is_member), position))
    }

    fn position_by_comparing(&mut self, set: &Set, value: &Symbolic) -> Option<(NodeId, NodeId)> {
        if set.len() > MOST_COMPARED || self.class(value) == Class::Opaque {
            return None;
        }
        let matches = set
            .iter()
            .map(|member| self.equal(value, &Symbolic::Known(member)))
            .collect();
        Some(self.first_match(matches))
    }

    /// Whether any condition holds, and the place of the first that does.
    pub(super) fn first_match(&mut self, matches: Vec<NodeId>) -> (NodeId, NodeId) {
        let last = self.graph.constant(matches.len().saturating_sub(1) as i64);
        let place = matches
            .iter()
            .enumerate()
            .rev()
            .fold(last, |later, (place, &holds)| {
                let place = self.graph.constant(place as i64);
                self.graph.select(holds, place, later)
            });
        (self.graph.any(matches), place)
    }

    pub(in crate::compile::lower) fn nth_member(
        &mut self,
        set: &Set,
        position: NodeId,
    ) -> Symbolic {
        if let Some((first, _)) = set.as_range() {
            let number = self.graph.with(Binary::Add, position, first);
            return self.scalar_form(ScalarKind::Int, number);
        }
        match self.board() {
            Some(board)
                if set.listed().is_empty()
                    && set.len() > crate::compile::layout::LARGEST_NUMBERED_BOARD
                    && !board.has_holes() =>
            {
                let parts = [Binary::Divide, Binary::Remainder]
                    .map(|op| self.graph.with(op, position, board.cols.into()));
                Symbolic::Parts(
                    Compound::Cell,
                    parts.map(|id| Symbolic::Scalar(ScalarKind::Int, id)).into(),
                )
            }
            _ if set.listed().is_empty() => self.one_of(&set.iter().collect::<Vec<_>>(), position),
            _ => self.one_of(set.listed(), position),
        }
    }
}
