//! The tree of pivot swaps, whatever bounds it.

use std::ops::{BitXor, Shl, Shr};

use crate::analysis::Slides;
use crate::search::Stop;
use crate::search::ida_star::{Brancher, Children, ParentLink, Tree};
use crate::search::memory::Budget;

const PARENTS_PER_BATCH: usize = 256;
/// Moves are listed in groups of this many, which one instruction copies.
const GROUP: usize = 4;

/// Small numbers side by side, one for each place or value.
pub trait Word:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + From<u64>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS_EACH: u32;

    fn low(self) -> u32;

    #[inline(always)]
    fn get(self, at: u32) -> u32 {
        (self >> (at * Self::BITS_EACH)).low() & ((1 << Self::BITS_EACH) - 1)
    }

    /// With one of the numbers xored.
    #[inline(always)]
    fn toggled(self, at: u32, by: u32) -> Self {
        self ^ (Self::from(by.into()) << (at * Self::BITS_EACH))
    }

    fn of(numbers: impl Iterator<Item = usize>) -> Self {
        (0..)
            .zip(numbers)
            .fold(Self::default(), |word, (at, number)| {
                word.toggled(at, number as u32)
            })
    }
}

impl Word for u64 {
    const BITS_EACH: u32 = 4;

    #[inline(always)]
    fn low(self) -> u32 {
        self as u32
    }
}

impl Word for u128 {
    const BITS_EACH: u32 = 5;

    #[inline(always)]
    fn low(self) -> u32 {
        self as u32
    }
}

/// A move of the pivot.
#[derive(Clone, Copy)]
pub struct PivotMove {
    /// Where the pivot was, and so where the value goes.
    pub from: u8,
    pub to: u8,
    /// Its place among the moves from there.
    pub choice: u16,
}

#[derive(Clone, Copy, Default)]
pub struct TileNode<W, R> {
    /// The value in each place. The pivot's own entry means nothing.
    pub values: W,
    pub reading: R,
    pub bound: i32,
    /// The slide that led here, or for a start the number of slides plus the pivot's place.
    pub last: u32,
}

/// A slide to try, with its parent's place in the batch in the upper half.
#[derive(Clone, Copy, Default)]
pub struct Try(u32);

/// What bounds the moves that a node still needs.
pub trait TileHeuristic<W>: Sync {
    /// What a node keeps so that its children's bounds are quick to find.
    type Reading: Copy + Default + Send + Sync;
    /// One thread's scratch space.
    type Scratch: Default + Send;

    fn read(&self, arrangement: &[usize]) -> (Self::Reading, i32);

    /// Appends the children whose bounds are at most `most`, and gives the least of the others.
    fn children(
        &self,
        batch: NodeBatch<W, Self::Reading>,
        most: i32,
        scratch: &mut Self::Scratch,
        out: &mut Outlet<W, Self::Reading>,
    ) -> i32;
}

#[derive(Clone, Copy)]
pub struct NodeBatch<'a, W, R> {
    pub parents: &'a [TileNode<W, R>],
    pub tries: &'a [Try],
    pub slides: &'a [PivotMove],
}

impl<'a, W: Word, R: Copy> NodeBatch<'a, W, R> {
    /// The parent, the slide, and the value that it shifts.
    #[inline(always)]
    pub fn unpack(self, Try(packed): Try) -> (&'a TileNode<W, R>, PivotMove, u32) {
        let (parent, slide) = (
            &self.parents[packed as usize >> 16],
            self.slides[packed as usize & 0xffff],
        );
        (parent, slide, parent.values.get(slide.to.into()))
    }

    /// Writes a child after the last, and counts it only if it `is_kept`.
    #[inline(always)]
    pub fn offer(
        self,
        tried: Try,
        (reading, bound): (R, i32),
        is_kept: bool,
        out: &mut Outlet<W, R>,
    ) {
        let (parent, slide, value) = self.unpack(tried);
        let replaced = parent.values.get(slide.from.into());
        out.nodes[out.len] = TileNode {
            values: parent.values.toggled(slide.from.into(), replaced ^ value),
            reading,
            bound,
            last: tried.0 & 0xffff,
        };
        out.links[out.len] = ParentLink {
            parent: tried.0 >> 16,
            choice: slide.choice.into(),
        };
        out.len += usize::from(is_kept);
    }
}

/// Room for children, held in registers while it fills.
pub struct Outlet<'a, W, R> {
    nodes: &'a mut [TileNode<W, R>],
    links: &'a mut [ParentLink],
    pub len: usize,
}

pub struct SlidingTree<'a, W, G> {
    gauge: &'a G,
    slides: Vec<PivotMove>,
    /// By a node's `last`: how many slides are worth trying, and where the pivot is.
    onward: Vec<(u32, u8)>,
    /// Those slides, in `groups` groups for each.
    listed: Vec<[u32; GROUP]>,
    groups: usize,
    /// With their places among all the starts.
    starts: &'a [(u32, Vec<usize>)],
    pivot: usize,
    goal: W,
}

impl<'a, W: Word, G: TileHeuristic<W>> SlidingTree<'a, W, G> {
    pub fn new(puzzle: &Slides, starts: &'a [(u32, Vec<usize>)], gauge: &'a G) -> Self {
        let from = |(from, neighbours): (usize, &'_ Vec<usize>)| {
            let slide = move |(choice, &to)| PivotMove {
                from: from as u8,
                to: to as u8,
                choice,
            };
            Vec::from_iter((0..).zip(neighbours).map(slide))
        };
        let slides: Vec<PivotMove> = puzzle
            .neighbours
            .iter()
            .enumerate()
            .flat_map(from)
            .collect();
        let groups = puzzle
            .neighbours
            .iter()
            .map(|it| it.len().div_ceil(GROUP))
            .max()
            .unwrap_or(1);
        let (mut onward, mut listed) = (Vec::new(), Vec::new());
        let arrivals = slides.iter().map(|slide| (Some(slide.from), slide.to));
        for (before, place) in arrivals.chain((0..puzzle.len() as u8).map(|it| (None, it))) {
            // Taking the last move back is never part of a shortest solution.
            let goes_on = |&at: &u32| {
                slides[at as usize].from == place && Some(slides[at as usize].to) != before
            };
            let mut next: Vec<u32> = (0..slides.len() as u32).filter(goes_on).collect();
            onward.push((next.len() as u32, place));
            next.resize(groups * GROUP, 0);
            listed.extend(next.as_chunks::<GROUP>().0);
        }
        Self {
            gauge,
            slides,
            onward,
            listed,
            groups,
            starts,
            pivot: puzzle.pivot,
            goal: W::of(0..puzzle.len()),
        }
    }
}

impl<W: Word, G: TileHeuristic<W>> Tree for SlidingTree<'_, W, G> {
    type Part = TileNode<W, G::Reading>;

    fn width(&self) -> usize {
        1
    }

    fn has_costs(&self) -> bool {
        false
    }

    fn batch_len(&self) -> usize {
        PARENTS_PER_BATCH
    }

    fn brancher(&self, _: &Budget) -> Box<dyn Brancher<Self::Part> + '_> {
        Box::new(Slider {
            tree: self,
            bound: 0,
            tries: Vec::new(),
            scratch: G::Scratch::default(),
        })
    }
}

struct Slider<'a, W, G: TileHeuristic<W>> {
    tree: &'a SlidingTree<'a, W, G>,
    bound: u64,
    tries: Vec<Try>,
    scratch: G::Scratch,
}

impl<W: Word, G: TileHeuristic<W>> Brancher<TileNode<W, G::Reading>> for Slider<'_, W, G> {
    fn begin(&mut self, bound: u64) {
        self.bound = bound;
    }

    fn roots(&mut self, out: &mut Children<TileNode<W, G::Reading>>) -> Result<(), Stop> {
        let tree = self.tree;
        out.nodes.clear();
        out.links.clear();
        for (choice, arrangement) in tree.starts {
            let (reading, bound) = tree.gauge.read(arrangement);
            if i64::from(bound) > self.bound as i64 {
                out.cut = out.cut.min(bound as u64);
                continue;
            }
            let place = arrangement
                .iter()
                .take_while(|&&it| it != tree.pivot)
                .count();
            out.nodes.push(TileNode {
                values: W::of(arrangement.iter().copied()),
                reading,
                bound,
                last: (tree.slides.len() + place) as u32,
            });
            out.links.push(ParentLink {
                parent: 0,
                choice: *choice,
            });
        }
        (out.len, out.visited) = (out.nodes.len(), tree.starts.len() as u64);
        Ok(())
    }

    fn branch(
        &mut self,
        parents: &[TileNode<W, G::Reading>],
        moves: u32,
        out: &mut Children<TileNode<W, G::Reading>>,
    ) -> Result<(), Stop> {
        let tree = self.tree;
        self.tries.resize(
            self.tries
                .len()
                .max((parents.len() + 1) * tree.groups * GROUP),
            Try(0),
        );
        let (tries, mut count) = (&mut self.tries[..], 0);
        for (at, parent) in (0..).zip(parents) {
            let (last, pivot) = (parent.last as usize, tree.pivot as u32);
            let (onward, place) = tree.onward[last];
            if parent
                .values
                .toggled(pivot, parent.values.get(pivot) ^ pivot)
                == tree.goal
                && u32::from(place) == pivot
            {
                out.goals.push((at, moves.into()));
            }
            for group in 0..tree.groups {
                let listed =
                    tree.listed[last * tree.groups + group].map(|slide| Try(at << 16 | slide));
                tries[count + group * GROUP..][..GROUP].copy_from_slice(&listed);
            }
            count += onward as usize;
        }
        if out.nodes.len() <= count {
            out.nodes.resize(count + 1, TileNode::default());
        }
        out.links
            .resize(out.links.len().max(count + 1), ParentLink::default());
        let batch = NodeBatch {
            parents,
            tries: &tries[..count],
            slides: &tree.slides,
        };
        let (spent, visited) = (u64::from(moves) + 1, count as u64);
        let most = (self.bound.min(1 << 30) as i64 - spent as i64) as i32;
        let mut outlet = Outlet {
            nodes: &mut out.nodes,
            links: &mut out.links,
            len: 0,
        };
        let least_cut = tree
            .gauge
            .children(batch, most, &mut self.scratch, &mut outlet);
        (out.len, out.visited) = (outlet.len, visited);
        if least_cut < i32::MAX {
            out.cut = spent + least_cut as u64;
        }
        Ok(())
    }
}
