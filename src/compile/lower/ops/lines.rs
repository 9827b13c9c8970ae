//! `ray` and `between`: cells at equal steps. A short line is spelled out cell by cell. A long
//! one is held as its start, step and length.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, Carry, Interval, Loop, NodeId, ONE, TRUE, ZERO};
use crate::compile::lower::symbolic::{CollectionKind, Ray, Sym, Symbolic};

const LONGEST_SPELLED_OUT: u64 = 32;

impl Lowerer<'_> {
    pub(super) fn ray(&mut self, from: &Symbolic, by: &Symbolic) -> Symbolic {
        let board = self.the_board();
        let longest = if board.options.wrap {
            board.cell_count()
        } else {
            board.rows.max(board.cols).into()
        };
        let line = Ray {
            from: self.coordinates(from),
            by: self.coordinates(by),
            length: ZERO,
        };
        let goes_on = |this: &mut Self, at: NodeId| {
            let cell = this.along(&line, at);
            let is_back = this.equal(&cell.form, from);
            this.graph.and_not(cell.defined, is_back)
        };
        self.line_while(line, longest.saturating_sub(1), goes_on)
    }

    pub(super) fn between(&mut self, from: &Symbolic, to: &Symbolic) -> Sym {
        let board = self.the_board();
        let (start, end) = (self.coordinates(from), self.coordinates(to));
        let apart = [0, 1].map(|part| self.graph.subtract(end[part], start[part]));
        let (by, [down, across]) = (
            apart.map(|it| self.sign(it)),
            apart.map(|it| self.absolute(it)),
        );
        let alignments =
            [(down, ZERO), (across, ZERO), (down, across)].map(|(a, b)| self.graph.equal(a, b));
        let longest = board.rows.max(board.cols).saturating_sub(2);
        let distance = self.graph.binary(Binary::Max, down, across);
        let length = self.graph.subtract(distance, ONE);
        let length = self.graph.clamp(length, Interval::new(0, longest.into()));
        let line = Ray {
            from: start,
            by,
            length,
        };
        let is_aligned = self.graph.any(alignments);
        if !board.has_holes() && u64::from(longest) > LONGEST_SPELLED_OUT {
            return Sym {
                defined: is_aligned,
                form: Symbolic::Line(line),
            };
        }
        let form = self.line_while(line, longest.into(), |this, at| {
            let is_open = if board.has_holes() {
                this.along(&line, at).defined
            } else {
                TRUE
            };
            let is_between = this.graph.less(at, length);
            this.graph.and(is_between, is_open)
        });
        let open_length = self.length(&form).filter(|_| board.has_holes());
        let has_no_hole = self.graph.equal(open_length.unwrap_or(length), length);
        Sym {
            defined: self.graph.and(is_aligned, has_no_hole),
            form,
        }
    }

    /// The cell at a place in a line, counted from 0. It means something only if the line gets
    /// as far as the place before, so that the product cannot overflow unnoticed.
    pub(in crate::compile::lower) fn along(&mut self, line: &Ray, at: NodeId) -> Sym {
        let (board, steps) = (self.the_board(), self.graph.add(at, ONE));
        let by = [(0, board.rows), (1, board.cols)].map(|(part, size)| {
            let step = match board.options.wrap {
                true => self
                    .graph
                    .with(Binary::Remainder, line.by[part], size.into()),
                false => line.by[part],
            };
            self.graph.binary(Binary::Multiply, step, steps)
        });
        self.step_by_parts(line.from, by)
    }

    /// A line's cells up to the first place where `goes_on` fails, which is `longest` at the latest.
    fn line_while(
        &mut self,
        line: Ray,
        longest: u64,
        goes_on: impl Fn(&mut Self, NodeId) -> NodeId,
    ) -> Symbolic {
        if longest <= LONGEST_SPELLED_OUT {
            let mut is_open = TRUE;
            let entry = |at| {
                let at = self.graph.constant(at);
                let is_there = goes_on(self, at);
                is_open = self.graph.and(is_open, is_there);
                (is_open, self.along(&line, at).form)
            };
            let entries = (0..longest as i64).map(entry).collect();
            return self.guarded(CollectionKind::Prefix, entries);
        }
        let (limit, enter) = (self.graph.constant(longest as i64), self.reach());
        let inside = self.graph.carried(self.depth, Interval::up_to(longest));
        let conditions = [goes_on(self, inside), self.graph.less(inside, limit)];
        let again = self.graph.all(conditions);
        let next = self.graph.add(inside, again);
        let next = self.graph.within(next, Interval::up_to(longest));
        let carried = vec![Carry {
            inside,
            first: ZERO,
            next,
        }];
        let length = self.graph.repeat(Loop {
            depth: self.depth,
            enter,
            again,
            carried,
        })[0];
        Symbolic::Line(Ray { length, ..line })
    }
}
