//! Small random changes that lead from one level of a family to another.

use fastrand::Rng;

use super::pieces::PlacedPiece;
use super::{ItemId, LevelFamily, ParamFamily};

const ATTEMPTS: usize = 32;
/// One move of a shape in so many turns it. That seldom leaves the compiled moves of any use.
const MOVES_PER_TURN: usize = 6;

/// The same on every platform, as a draw of a `usize` is not.
pub fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.u32(..bound as u32) as usize
}

fn pick<T>(mut options: Vec<T>, rng: &mut Rng) -> Option<T> {
    (!options.is_empty()).then(|| options.swap_remove(below(options.len(), rng)))
}

impl LevelFamily {
    /// Gives nothing if it finds no change that there is room for.
    pub fn neighbour(&self, level: &[ItemId], rng: &mut Rng) -> Option<Vec<ItemId>> {
        (0..ATTEMPTS).find_map(|_| {
            let (param, mut changed) =
                (&self.params[below(self.params.len(), rng)], level.to_vec());
            param.mutate(&mut changed[param.range.clone()], rng)?;
            (changed != level).then_some(changed)
        })
    }
}

impl ParamFamily {
    /// After a failure the level is of no use.
    fn mutate(&self, level: &mut [ItemId], rng: &mut Rng) -> Option<()> {
        if self.choices.is_some() {
            return self.choose_again(level, rng);
        }
        let mut pieces = self.pieces.of(level, &self.free);
        match below(10, rng) {
            0 | 1 => self.recount(level, pieces, rng),
            2 | 3 => self.exchange(level, rng),
            4 | 5 => self.nudge(level, &pick(pieces, rng)?, rng),
            draw => {
                // In a crowded level one piece has nowhere to go unless others make way.
                let count = [1, 1, 2, 3][draw - 6].min(pieces.len());
                let moved = Vec::from_iter(
                    (0..count).map(|_| pieces.swap_remove(below(pieces.len(), rng))),
                );
                moved
                    .iter()
                    .for_each(|it| self.pieces.lift(level, it.kind, &it.places));
                moved.iter().try_for_each(|piece| {
                    let own = self.pieces.kinds[piece.kind].turn_of(&piece.places);
                    let turn = own.filter(|_| below(MOVES_PER_TURN, rng) > 0);
                    self.put_anywhere(level, piece.kind, turn, rng)
                })
            }
        }
    }

    pub(super) fn choose_again(&self, level: &mut [ItemId], rng: &mut Rng) -> Option<()> {
        let (place, choices) = (
            *pick(self.free.iter().collect(), rng)?,
            self.choices.filter(|&it| it > 0)?,
        );
        let next = [
            level[place].wrapping_sub(1),
            level[place] + 1,
            choices,
            choices,
        ][below(4, rng)];
        level[place] = if next < choices {
            next
        } else {
            rng.u32(..choices)
        };
        Some(())
    }

    /// Without a turn it takes any.
    pub(super) fn put_anywhere(
        &self,
        level: &mut [ItemId],
        kind: usize,
        turn: Option<usize>,
        rng: &mut Rng,
    ) -> Option<()> {
        let described = &self.pieces.kinds[kind];
        let turn = turn.unwrap_or_else(|| below(described.turns.len().max(1), rng));
        let open = described
            .positions(turn, &self.free)
            .filter(|it| self.pieces.fits(level, kind, it));
        let position = pick(open.collect(), rng)?;
        self.pieces.put(level, kind, position).then_some(())
    }

    fn nudge(&self, level: &mut [ItemId], piece: &PlacedPiece, rng: &mut Rng) -> Option<()> {
        let (kind, from) = (&self.pieces.kinds[piece.kind], piece.places[0]);
        let is_beside = |to: usize| match &self.cells {
            Some(cells) => {
                cells[to].row.abs_diff(cells[from].row) + cells[to].col.abs_diff(cells[from].col)
                    == 1
            }
            None => to.abs_diff(from) == 1,
        };
        self.pieces.lift(level, piece.kind, &piece.places);
        let positions = kind.positions(kind.turn_of(&piece.places)?, &self.free);
        let open =
            positions.filter(|it| is_beside(it[0]) && self.pieces.fits(level, piece.kind, it));
        let position = pick(open.collect(), rng)?;
        self.pieces.put(level, piece.kind, position).then_some(())
    }

    /// Of what two places hold, where neither has a shape or anything fixed on it.
    fn exchange(&self, level: &mut [ItemId], rng: &mut Rng) -> Option<()> {
        let shapes = Vec::from_iter(
            self.pieces
                .kinds
                .iter()
                .filter(|it| !it.turns.is_empty())
                .map(|it| it.item),
        );
        let is_single = |&&place: &&usize| {
            self.pieces
                .parts(level[place])
                .all(|it| !shapes.contains(&it))
        };
        let is_clear = |&&place: &&usize| self.pieces.bare(level[place]) == self.pieces.empty;
        let singles = self.free.iter().filter(is_single).filter(is_clear);
        let a = *pick(
            singles
                .clone()
                .filter(|&&it| level[it] != self.pieces.empty)
                .collect(),
            rng,
        )?;
        let b = *pick(singles.filter(|&&it| level[it] != level[a]).collect(), rng)?;
        level.swap(a, b);
        Some(())
    }

    /// Adds or removes pieces, up to the next count that is allowed.
    fn recount(&self, level: &mut [ItemId], pieces: Vec<PlacedPiece>, rng: &mut Rng) -> Option<()> {
        let kinds = &self.pieces.kinds;
        let chosen = pick(kinds.iter().filter(|it| it.counts.len() > 1).collect(), rng)?;
        let now = pieces.iter().filter(|it| it.kind == chosen.group).count();
        let wanted = *match rng.bool() {
            true => chosen.counts.iter().find(|&&it| it > now),
            false => chosen.counts.iter().rfind(|&&it| it < now),
        }?;
        for kind in (0..kinds.len()).filter(|&it| kinds[it].group == chosen.group) {
            kinds[kind].counts.contains(&wanted).then_some(())?;
            let mut own = Vec::from_iter(pieces.iter().filter(|it| it.kind == kind));
            for _ in wanted..now {
                let piece = own.swap_remove(below(own.len(), rng));
                self.pieces.lift(level, kind, &piece.places);
            }
            (now..wanted).try_for_each(|_| self.put_anywhere(level, kind, None, rng))?;
        }
        Some(())
    }
}
