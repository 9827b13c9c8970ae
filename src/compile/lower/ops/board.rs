//! Cells, offsets and shapes. A cell's coordinates are in range wherever it is defined, so
//! arithmetic on them needs no test for overflow.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, Carry, Interval, Loop, NodeId, TRUE, Unary, ZERO};
use crate::compile::lower::symbolic::{
    Class, CollectionKind, Compound, ScalarKind, Sym, Symbolic, numbers_its_cells,
};
use crate::lang::model::{BitVector, Offset, Op, Set, Value};

const LARGEST_FLOOD: u64 = 4096;
/// On a larger board, a table of positions would not stay in the cache.
const MOST_TABULATED_SQUARES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum OperandKind {
    Cell,
    Offset,
    Int,
    Other,
}

impl Lowerer<'_> {
    fn role(&self, form: &Symbolic) -> OperandKind {
        match self.class(form) {
            Class::Scalar(ScalarKind::Cell) | Class::Parts(Compound::Cell) => OperandKind::Cell,
            Class::Parts(Compound::Offset) => OperandKind::Offset,
            Class::Scalar(ScalarKind::Int) => OperandKind::Int,
            _ => OperandKind::Other,
        }
    }

    pub(super) fn on_board(&mut self, op: &Op, operands: &[Symbolic]) -> Option<Sym> {
        use OperandKind::{Cell, Int, Offset, Other};
        let roles: Vec<OperandKind> = operands.iter().map(|operand| self.role(operand)).collect();
        let parts = match (op, operands, roles.as_slice()) {
            _ if operands.contains(&Symbolic::Absent) => return Some(Sym::UNDEFINED),
            (Op::Cell, [row, col], _) => return Some(self.numbered_cell(row, col)),
            (Op::Add, [cell, by], [Cell, Offset]) | (Op::Add, [by, cell], [Offset, Cell]) => {
                return Some(self.step(cell, by));
            }
            (Op::Subtract, [cell, by], [Cell | Other, Offset]) => {
                let back = self.on_board(&Op::Negate, std::slice::from_ref(by))?.form;
                return self.on_board(&Op::Add, &[cell.clone(), back]);
            }
            (Op::Add | Op::Subtract, [shape, other], [Other, Cell | Offset])
            | (Op::Add, [other, shape], [Cell | Offset, Other]) => {
                return self.move_shape(op, shape, other);
            }
            (Op::Neighbours, [cell, offsets @ ..], _) => {
                return self.neighbours(cell, offsets.first()).map(Sym::from);
            }
            (Op::Ray, [cell, by], _) => return Some(self.ray(cell, by).into()),
            (Op::Between, [from, to], _) => return Some(self.between(from, to)),
            (Op::Flood, [from, through, offsets @ ..], _) => {
                return self.flood(from, through, offsets.first()).map(Sym::from);
            }
            (Op::Manhattan, [a, b], _) => {
                let apart = self.on_board(&Op::Subtract, &[a.clone(), b.clone()])?.form;
                return self.on_board(op, &[apart]);
            }
            (Op::Manhattan, [by], _) => {
                let [down, across] = self.coordinates(by).map(|part| self.absolute(part));
                let distance = self.checked(Binary::Add, down, across);
                return Some(self.scalar_form(ScalarKind::Int, distance).into());
            }
            (Op::Offset, [row, col], _) => [self.scalar(row), self.scalar(col)],
            (Op::Negate, [by], _) => self
                .coordinates(by)
                .map(|part| self.checked(Binary::Subtract, ZERO, part)),
            (Op::Clockwise | Op::Counterclockwise, [by], _) => match self.coordinates(by) {
                [row, col] if *op == Op::Clockwise => {
                    [col, self.checked(Binary::Subtract, ZERO, row)]
                }
                [row, col] => [self.checked(Binary::Subtract, ZERO, col), row],
            },
            (Op::Multiply, [by, times], [Offset, Int])
            | (Op::Multiply, [times, by], [Int, Offset]) => {
                let times = self.scalar(times);
                self.coordinates(by)
                    .map(|part| self.checked(Binary::Multiply, part, times))
            }
            (Op::Add | Op::Subtract, [a, b], [Offset, Offset] | [Cell, Cell]) => {
                let (a, b) = (self.coordinates(a), self.coordinates(b));
                let op = if *op == Op::Add {
                    Binary::Add
                } else {
                    Binary::Subtract
                };
                [0, 1].map(|part| self.checked(op, a[part], b[part]))
            }
            _ => return None,
        };
        Some(self.pair(Compound::Offset, parts).into())
    }

    fn pair(&self, compound: Compound, parts: [NodeId; 2]) -> Symbolic {
        self.parts_form(
            compound,
            parts.map(|id| self.scalar_form(ScalarKind::Int, id)).into(),
        )
    }

    /// The row and column of an offset, or of a cell counted from 0.
    pub(in crate::compile::lower) fn coordinates(&mut self, form: &Symbolic) -> [NodeId; 2] {
        if let &Symbolic::Scalar(_, position) = form {
            let board = self.the_board();
            let cells = (0..board.cell_count()).map(|at| board.nth(at));
            let rows = self
                .graph
                .look_up_in(cells.clone().map(|cell| cell.row.into()), position);
            return [
                rows,
                self.graph
                    .look_up_in(cells.map(|cell| cell.col.into()), position),
            ];
        }
        let parts = form.parts();
        [0, 1].map(|at| parts.get(at).map_or(ZERO, |part| self.scalar(part)))
    }

    /// A cell's row (0) or column (1) as the author counts them.
    pub(super) fn cell_number(&mut self, cell: &Symbolic, index: usize) -> Symbolic {
        let coordinate = self.coordinates(cell)[index];
        let number = self
            .graph
            .with(Binary::Add, coordinate, self.the_board().options.origin);
        self.scalar_form(ScalarKind::Int, number)
    }

    pub(in crate::compile::lower) fn numbered_cell(
        &mut self,
        row: &Symbolic,
        col: &Symbolic,
    ) -> Sym {
        let [row, col] = [row, col].map(|number| {
            let number = self.scalar(number);
            self.graph
                .with(Binary::Subtract, number, self.the_board().options.origin)
        });
        self.cell_at(row, col)
    }

    /// Whether a square within the rectangle is a cell, and if so its position.
    pub(super) fn position_on_board(&mut self, row: NodeId, col: NodeId) -> (NodeId, NodeId) {
        let board = self.the_board();
        let above = self.graph.with(Binary::Multiply, row, board.cols.into());
        let square = self.graph.add(above, col);
        let Some(mask) = board.mask() else {
            return (TRUE, square);
        };
        if mask.words.len() > MOST_TABULATED_SQUARES / 64 {
            return self.rank(mask, square);
        }
        let positions = *self.board_positions.get_or_insert_with(|| {
            let positions = board
                .squares()
                .map(|cell| board.position(cell).map_or(-1, |at| at as i64));
            self.graph.add_table(positions.collect())
        });
        let position = self.graph.look_up(positions, square);
        (self.graph.at_most(ZERO, position), position)
    }

    /// As `BitVector::rank`.
    fn rank(&mut self, bits: &BitVector, index: NodeId) -> (NodeId, NodeId) {
        let graph = &mut self.graph;
        let at = graph.with(Binary::ShiftRight, index, 6);
        let word = graph.look_up_in(bits.words.iter().map(|&it| it as i64), at);
        let before = graph.look_up_in(bits.ranks.iter().map(|&it| i64::from(it) - 1), at);
        let bit = graph.with(Binary::And, index, 63);
        let shift = graph.with(Binary::Xor, bit, 63);
        let up_to = graph.binary(Binary::ShiftLeft, word, shift);
        let within = graph.unary(Unary::CountOnes, up_to);
        (graph.less(up_to, ZERO), graph.add(before, within))
    }

    fn cell_at(&mut self, row: NodeId, col: NodeId) -> Sym {
        let board = self.the_board();
        let has_row = self
            .graph
            .is_within(row, Interval::indices(board.rows as usize));
        let has_col = self
            .graph
            .is_within(col, Interval::indices(board.cols as usize));
        let (is_cell, position) = self.position_on_board(row, col);
        let form = if numbers_its_cells(Some(board)) {
            let position = self
                .graph
                .clamp(position, Interval::indices(board.cell_count() as usize));
            self.scalar_form(ScalarKind::Cell, position)
        } else {
            self.pair(Compound::Cell, [row, col])
        };
        Sym {
            defined: self.graph.all([has_row, has_col, is_cell]),
            form,
        }
    }

    fn step(&mut self, cell: &Symbolic, by: &Symbolic) -> Sym {
        let (from, by) = (self.coordinates(cell), self.coordinates(by));
        self.step_by_parts(from, by)
    }

    /// A sum that wraps around 64 bits is far off the board, as it should be.
    pub(super) fn step_by_parts(&mut self, from: [NodeId; 2], by: [NodeId; 2]) -> Sym {
        let board = self.the_board();
        let [row, col] = [(0, board.rows), (1, board.cols)].map(|(part, size)| {
            if !board.options.wrap {
                return self.graph.add(from[part], by[part]);
            }
            let forward = self.graph.with(Binary::Remainder, by[part], size.into());
            let past = self.graph.add(from[part], forward);
            self.graph.with(Binary::Remainder, past, size.into())
        });
        self.cell_at(row, col)
    }

    fn move_shape(&mut self, op: &Op, shape: &Symbolic, other: &Symbolic) -> Option<Sym> {
        if let (Symbolic::Bits(universe, words), &Symbolic::Known(Value::Offset(by))) =
            (shape, other)
            && matches!(universe.iter().next(), Some(Value::Cell(_)))
            && let Some(board) = self
                .board
                .filter(|it| it.cell_count() <= LARGEST_FLOOD.max(universe.len()))
        {
            let (cells, stepped) = (Set::board(board), |cell: &Value| {
                board.step(cell.cell(), by).map(Value::Cell)
            });
            let at_edge = Symbolic::Known(Value::set(
                universe.iter().filter(|cell| stepped(cell).is_none()),
            ));
            let form = Symbolic::Bits(
                cells.clone(),
                self.moved_bits(words, universe, &cells, stepped).into(),
            );
            return Some(Sym {
                defined: self.are_disjoint(shape, &at_edge)?,
                form,
            });
        }
        let members = self.members(shape)?;
        self.map_entries(CollectionKind::Bag, members, |this, member| {
            this.on_board(op, &[member.clone(), other.clone()])
        })
    }

    fn neighbours(&mut self, cell: &Symbolic, offsets: Option<&Symbolic>) -> Option<Symbolic> {
        let mut entries = self.members(offsets.unwrap_or(&orthogonal()))?;
        for (guard, place) in &mut entries {
            let next = self.step(cell, place);
            (*guard, *place) = (self.graph.and(*guard, next.defined), next.form);
        }
        Some(self.guarded(CollectionKind::Bag, entries))
    }

    /// Spreads all the bits one step at a time, until they stop spreading.
    fn flood(
        &mut self,
        from: &Symbolic,
        through: &Symbolic,
        offsets: Option<&Symbolic>,
    ) -> Option<Symbolic> {
        let board = self
            .board
            .filter(|it| (1..=LARGEST_FLOOD).contains(&it.cell_count()))?;
        let (cells, steps) = (
            Set::board(board),
            offsets.cloned().unwrap_or_else(orthogonal),
        );
        let steps: Vec<Offset> = steps
            .as_known()?
            .elements()
            .iter()
            .map(|it| it.offset())
            .collect();
        let open = self.bits_over(through, &cells)?;
        let first = self.bits_over(
            &Symbolic::Guarded(CollectionKind::Set, [(TRUE, from.clone())].into()),
            &cells,
        )?;
        let inside: Vec<NodeId> = first
            .iter()
            .map(|_| self.graph.carried(self.depth, Interval::ALL))
            .collect();
        let mut next = inside.clone();
        for by in steps {
            let stepped = self.moved_bits(&next, &cells, &cells, |cell| {
                board.step(cell.cell(), by).map(Value::Cell)
            });
            for ((word, stepped), &open) in next.iter_mut().zip(stepped).zip(&open) {
                let entered = self.graph.and(stepped, open);
                *word = self.graph.or(*word, entered);
            }
        }
        let changes: Vec<NodeId> = inside
            .iter()
            .zip(&next)
            .map(|(&a, &b)| self.graph.differ(a, b))
            .collect();
        let carry = |at: usize| Carry {
            inside: inside[at],
            first: first[at],
            next: next[at],
        };
        let spreading = Loop {
            depth: self.depth,
            // It always ends, so it may run anywhere, and be shared by the moves that ask.
            enter: TRUE,
            again: self.graph.any(changes),
            carried: (0..inside.len()).map(carry).collect(),
        };
        Some(Symbolic::Bits(cells, self.graph.repeat(spreading).into()))
    }
}

fn orthogonal() -> Symbolic {
    Symbolic::Known(Value::list(Offset::ORTHOGONAL.map(Value::Offset)))
}
