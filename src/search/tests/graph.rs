//! Random graphs as spaces.
//!
//! A state is a vertex and a *guise*. With keys there are several guises, which behave
//! alike but list their moves in different orders, as interchangeable pieces do.

use fastrand::Rng;

use crate::search::{Abandoned, Failure, Judgement, Space, Successors, Verdict, Worker};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub vertex: usize,
    pub guise: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    To { state: State, cost: u64 },
    Fails,
}

#[derive(Debug)]
pub struct Graph {
    pub starts: Vec<State>,
    pub verdicts: Vec<Option<Verdict>>,
    moves: Vec<Vec<Move>>,
    width: usize,
    guises: usize,
    has_costs: bool,
    /// Ranks are spread this far apart, so that the dense store takes over at different times.
    rank_stride: u64,
    encoded_starts: Vec<u64>,
}

impl Graph {
    pub fn random(rng: &mut Rng, with_scores: bool) -> Self {
        let size = [3, 12, 60, 250][rng.usize(..4)];
        let guises = [1, 1, 3][rng.usize(..3)];
        let costs: &[u64] = match rng.usize(..10) {
            0 => &[0, 1],
            1 => &[0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3],
            2 => &[1, 2, 3],
            3 => &[1, 15, 16, 300, 1 << 40],
            4 => &[0, 1 << 62, i64::MAX as u64],
            _ => &[1],
        };
        let failure_rate = [0.0, 0.0, 0.01, 0.1][rng.usize(..4)];
        let goal_rate = [0.0, 1.0, 2.0, 6.0][rng.usize(..4)] / size as f64;
        let (reach, most_moves) = ([4, 12, size][rng.usize(..3)], rng.usize(2..7));
        let state_near = |rng: &mut Rng, vertex: usize| State {
            vertex: (vertex + size - 1 + rng.usize(..=reach)) % size,
            guise: rng.usize(..guises),
        };
        let random_move = |rng: &mut Rng, vertex| match rng.f64() < failure_rate / 3.0 {
            true => Move::Fails,
            false => Move::To {
                state: state_near(rng, vertex),
                cost: costs[rng.usize(..costs.len())],
            },
        };
        let moves = (0..size)
            .map(|vertex| {
                (0..rng.usize(..=most_moves))
                    .map(|_| random_move(rng, vertex))
                    .collect()
            })
            .collect();
        let verdicts = (0..size)
            .map(|_| match rng.f64() {
                luck if luck < failure_rate => Some(Verdict::Failed),
                luck if luck < failure_rate + goal_rate => Some(Verdict::Goal {
                    score: if with_scores { rng.i64(-1..2) } else { 0 },
                }),
                _ => None,
            })
            .collect();
        let mut starts = Vec::new();
        for _ in 0..[0, 1, 1, 1, 1, 1, 2, 2, 5, 5][rng.usize(..10)] {
            let start = state_near(rng, 0);
            if !starts.contains(&start) {
                starts.push(start);
            }
        }
        let mut graph = Self {
            starts,
            verdicts,
            moves,
            width: [1, 1, 2, 3, 4, 7][rng.usize(..6)],
            guises,
            has_costs: costs != [1],
            rank_stride: [1, 700, 20_000][rng.usize(..3)],
            encoded_starts: Vec::new(),
        };
        graph.encoded_starts = graph.encode_all(&graph.starts);
        graph
    }

    pub fn states(&self) -> impl Iterator<Item = State> {
        let guises = |vertex| (0..self.guises).map(move |guise| State { vertex, guise });
        (0..self.moves.len()).flat_map(guises)
    }

    pub fn moves(&self, from: State) -> Vec<Move> {
        let mut moves = self.moves[from.vertex].clone();
        let turn = from.guise % moves.len().max(1);
        moves.rotate_left(turn);
        for step in &mut moves {
            if let Move::To { state, .. } = step {
                state.guise = (state.guise + from.guise) % self.guises;
            }
        }
        moves
    }

    /// Deals the bits of each state out over its words, so that every word matters.
    pub fn encode_all(&self, states: &[State]) -> Vec<u64> {
        let word = |code: usize, index: usize| {
            let own_bits = (index..16).step_by(self.width);
            own_bits.map(|bit| code as u64 & 1 << bit).sum::<u64>()
        };
        let codes = states
            .iter()
            .map(|state| state.vertex * self.guises + state.guise);
        codes
            .flat_map(|code| (0..self.width).map(move |index| word(code, index)))
            .collect()
    }

    pub fn decode_all(&self, states: &[u64]) -> Vec<State> {
        let codes = states
            .chunks(self.width)
            .map(|words| words.iter().sum::<u64>() as usize);
        let states = codes.map(|code| State {
            vertex: code / self.guises,
            guise: code % self.guises,
        });
        states.collect()
    }
}

impl Space for Graph {
    fn width(&self) -> usize {
        self.width
    }

    fn starts(&self) -> &[u64] {
        &self.encoded_starts
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn has_keys(&self) -> bool {
        self.guises > 1
    }

    fn rank_count(&self) -> Option<u64> {
        Some(self.moves.len() as u64 * self.rank_stride)
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &Graph {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        // Lets the other threads in, so that runs finish out of order.
        std::thread::yield_now();
        out.clear();
        for (parent, from) in (0..).zip(self.decode_all(states)) {
            let moves = self.moves(from);
            let failing = moves.iter().position(|step| matches!(step, Move::Fails));
            out.failures.extend(failing.map(|after| Failure {
                parent,
                after: after as u32,
            }));
            for step in moves {
                if let Move::To { state, cost } = step {
                    out.states.extend(self.encode_all(&[state]));
                    out.costs.extend(self.has_costs.then_some(cost));
                }
            }
            out.ends.push((out.states.len() / self.width) as u32);
        }
        Ok(())
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        for (index, state) in (0..).zip(self.decode_all(states)) {
            out.extend(self.verdicts[state.vertex].map(|verdict| Judgement { index, verdict }));
        }
        Ok(())
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        let mut states = self.decode_all(states);
        states.iter_mut().for_each(|state| state.guise = 0);
        *out = self.encode_all(&states);
    }

    fn ranks(&mut self, keys: &[u64], out: &mut Vec<u64>) {
        out.clear();
        for key in self.decode_all(keys) {
            assert_eq!(key.guise, 0, "only keys have ranks");
            out.push(key.vertex as u64 * self.rank_stride);
        }
    }
}
