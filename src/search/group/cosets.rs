//! The cosets of a subgroup, as a `Space`.

use super::chain::{Chain, MOST_POINTS, Mapping};
use crate::search::{Abandoned, Judgement, Space, Successors, Verdict, Worker};

pub struct Cosets<'a> {
    subgroup: &'a Chain,
    /// Each is applied after the element.
    moves: Vec<&'a Mapping>,
    start: Vec<u64>,
    goal: Vec<u64>,
}

impl<'a> Cosets<'a> {
    pub fn new(subgroup: &'a Chain, moves: Vec<&'a Mapping>, start: &[u8], goal: &[u8]) -> Self {
        let [start, goal] = [start, goal].map(|element| {
            let (mut padded, mut words) = ([0; MOST_POINTS], Vec::new());
            padded[..element.len()].copy_from_slice(element);
            subgroup.reduce(&mut padded);
            words.extend(packed(&padded).take(element.len().div_ceil(8)));
            words
        });
        Self {
            subgroup,
            moves,
            start,
            goal,
        }
    }
}

fn packed(element: &[u8; MOST_POINTS]) -> impl Iterator<Item = u64> {
    (element.as_chunks().0.iter()).map(|&bytes| u64::from_le_bytes(bytes))
}

impl Space for Cosets<'_> {
    fn width(&self) -> usize {
        self.start.len()
    }

    fn starts(&self) -> &[u64] {
        &self.start
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &Cosets<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        let (width, mut element, mut moved) = (self.width(), [0; MOST_POINTS], [0; MOST_POINTS]);
        out.clear();
        for state in states.chunks(width) {
            for (bytes, word) in element.as_chunks_mut().0.iter_mut().zip(state) {
                *bytes = word.to_le_bytes();
            }
            for mapping in &self.moves {
                for (image, &point) in moved.iter_mut().zip(&element[..mapping.len()]) {
                    *image = mapping[usize::from(point)];
                }
                self.subgroup.reduce(&mut moved);
                out.states.extend(packed(&moved).take(width));
            }
            out.ends.push((out.states.len() / width) as u32);
        }
        Ok(())
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        let goals = (0..)
            .zip(states.chunks(self.width()))
            .filter(|it| it.1 == self.goal);
        out.clear();
        out.extend(goals.map(|(index, _)| Judgement {
            index,
            verdict: Verdict::Goal { score: 0 },
        }));
        Ok(())
    }
}
