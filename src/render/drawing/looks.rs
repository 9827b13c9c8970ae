//! Tells, from how the looks of squares behave over many frames, which are ground and which pieces.
//!
//! Whatever is decided, each square of each frame shows the look that the puzzle gave it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::floor::FloorTile;
use crate::lang::model::{Board, Cell};
use crate::render::picture::Picture;

/// What may stand for an empty square, the likeliest first.
const BLANKS: [&str; 5] = [" ", "", ".", "_", "0"];
const MOST_SQUARES_OF_A_BLOCK: usize = 400;

/// The looks of a board's squares, frame by frame. A look is a place in `texts`.
pub struct Looks<'a> {
    board: &'a Board,
    pub texts: Vec<String>,
    numbers: FxHashMap<String, u32>,
    /// The look of each cell, in ascending order.
    pub frames: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpriteRole {
    Ground(FloorTile),
    /// Each square that has the look is a piece.
    Piece,
    /// All its squares move as one. They are given as rows and columns from the first.
    Block(Vec<(i32, i32)>),
}

impl<'a> Looks<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            texts: Vec::new(),
            numbers: FxHashMap::default(),
            frames: Vec::new(),
        }
    }

    pub fn add(&mut self, mut picture: Picture) {
        let mut frame = Vec::new();
        for cell in (0..self.board.cell_count()).map(|place| self.board.nth(place)) {
            let text = std::mem::take(&mut picture.at(cell).text);
            frame.push(*self.numbers.entry(text).or_insert_with_key(|text| {
                self.texts.push(text.clone());
                self.texts.len() as u32 - 1
            }));
        }
        self.frames.push(frame);
    }

    /// The role of each look. Only a `draw` has marks on the ground: a grid holds just pieces.
    pub fn roles(&self, may_have_marks: bool) -> Vec<SpriteRole> {
        let floor = BLANKS.iter().find_map(|&it| self.numbers.get(it)).copied();
        let histories = self.histories();
        let is_ground = |look: u32| match self.texts[look as usize].as_str() {
            _ if Some(look) == floor => Some(FloorTile::Plain),
            "#" | "█" | "x"
                if histories
                    .iter()
                    .all(|it| it.len() == 1 || !it.contains(&look)) =>
            {
                Some(FloorTile::Wall)
            }
            mark if may_have_marks && is_a_mark(mark) => Some(FloorTile::Mark(mark.into())),
            _ => None,
        };
        let mut evidence: Vec<_> = (0..self.texts.len() as u32).map(is_ground).collect();
        // A square has one ground. Where it shows two, they are pieces that come and go.
        for history in &histories {
            if history
                .iter()
                .filter(|&&it| evidence[it as usize].is_some())
                .count()
                > 1
            {
                let others = history.iter().filter(|&&it| Some(it) != floor);
                others.for_each(|&it| evidence[it as usize] = None);
            }
        }
        (evidence.into_iter().zip(self.rigid_shapes()))
            .map(|(ground, shape)| {
                (ground
                    .map(SpriteRole::Ground)
                    .or(shape.map(SpriteRole::Block)))
                .unwrap_or(SpriteRole::Piece)
            })
            .collect()
    }

    /// The mark on the ground that a text stands for, whether or not a frame has it.
    pub fn mark(&self, text: &str, roles: &[SpriteRole]) -> Option<FloorTile> {
        let mark = FloorTile::Mark(text.into());
        let has_floor = || roles.contains(&SpriteRole::Ground(FloorTile::Plain));
        match self.numbers.get(text) {
            Some(&look) => {
                (roles[look as usize] == SpriteRole::Ground(mark.clone())).then_some(mark)
            }
            None => (is_a_mark(text) && has_floor()).then_some(mark),
        }
    }

    /// For each cell, the looks that it ever has.
    pub fn histories(&self) -> Vec<BTreeSet<u32>> {
        let mut histories = vec![BTreeSet::new(); self.board.cell_count() as usize];
        for frame in &self.frames {
            for (history, &look) in histories.iter_mut().zip(frame) {
                history.insert(look);
            }
        }
        histories
    }

    /// For each look that is a letter, its shape if that is connected and the same in every frame.
    fn rigid_shapes(&self) -> Vec<Option<Vec<(i32, i32)>>> {
        let mut frames = self.frames.iter().map(|frame| self.shapes(frame));
        let first = frames
            .next()
            .unwrap_or_default()
            .into_iter()
            .zip(&self.texts);
        let is_block = |shape: &[_], text: &str| {
            (2..=MOST_SQUARES_OF_A_BLOCK).contains(&shape.len())
                && text.chars().all(char::is_alphanumeric)
                && text != "o"
                && is_connected(shape)
        };
        let mut rigid: Vec<_> =
            (first.map(|(shape, text)| is_block(&shape, text).then_some(shape))).collect();
        while rigid.iter().any(Option::is_some)
            && let Some(shapes) = frames.next()
        {
            for (known, shape) in rigid.iter_mut().zip(shapes) {
                known.take_if(|known| *known != shape);
            }
        }
        rigid
    }

    fn shapes(&self, frame: &[u32]) -> Vec<Vec<(i32, i32)>> {
        let mut cells: Vec<Vec<Cell>> = vec![Vec::new(); self.texts.len()];
        for (place, &look) in (0..).zip(frame) {
            cells[look as usize].push(self.board.nth(place));
        }
        let shape = |cells: Vec<Cell>| {
            let offsets = cells.iter().map(|cell| cell.minus(cells[0]));
            offsets.map(|it| (it.row as i32, it.col as i32)).collect()
        };
        cells.into_iter().map(shape).collect()
    }
}

/// Letters and figures name pieces, and so do the marks that have a sprite.
fn is_a_mark(text: &str) -> bool {
    text.chars().all(|ch| ch.is_ascii_punctuation()) && !matches!(text, "" | "@" | "$" | "#")
}

fn is_connected(shape: &[(i32, i32)]) -> bool {
    let (mut rest, mut waiting) = (shape[1..].to_vec(), vec![shape[0]]);
    while let Some((row, col)) = waiting.pop() {
        waiting.extend(rest.extract_if(.., |it| (it.0 - row).abs() + (it.1 - col).abs() == 1));
    }
    rest.is_empty()
}
