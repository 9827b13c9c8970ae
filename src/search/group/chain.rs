//! A group of permutations as a stabiliser chain, by the randomised Schreier-Sims algorithm.

use fastrand::Rng;

/// The image of each point.
pub type Mapping = Vec<u8>;

pub const MOST_POINTS: usize = 256;
/// A chain that is not complete accepts at most half of the group's elements.
const ACCEPTED_IN_A_ROW: usize = 24;

pub fn identity(points: usize) -> Mapping {
    (0..points).map(|it| it as u8).collect()
}

/// `inner` and then `outer`.
pub fn compose(outer: &[u8], inner: &[u8]) -> Mapping {
    inner.iter().map(|&it| outer[usize::from(it)]).collect()
}

pub fn inverse(mapping: &[u8]) -> Mapping {
    let mut inverse = vec![0; mapping.len()];
    for (point, &image) in mapping.iter().enumerate() {
        inverse[usize::from(image)] = point as u8;
    }
    inverse
}

#[derive(Clone, Default)]
pub struct Chain {
    generators: Vec<Mapping>,
    levels: Vec<Stabiliser>,
}

/// The subgroup that fixes the earlier levels' base points.
#[derive(Clone)]
struct Stabiliser {
    generators: Vec<Mapping>,
    /// The base point first.
    orbit: Vec<u8>,
    /// For each point of the orbit, an element that takes the base point there, and its inverse.
    transversal: Vec<[Mapping; 2]>,
}

impl Chain {
    /// The binary logarithm of the group's order.
    pub fn bits(&self) -> f64 {
        (self.levels.iter().map(|it| (it.orbit.len() as f64).log2())).sum()
    }

    pub fn contains(&self, element: &[u8]) -> bool {
        self.sift(element.to_vec()).is_none()
    }

    /// The group that one more element generates with this one.
    #[must_use]
    pub fn with(&self, generator: &[u8], random: &mut Rng) -> Self {
        let mut chain = self.clone();
        chain.generators.push(generator.to_vec());
        // Product replacement, which soon gives elements that are near enough to uniform.
        let mut pool = Vec::from_iter(
            chain
                .generators
                .iter()
                .rev()
                .cycle()
                .take(chain.generators.len() + 8)
                .cloned(),
        );
        let (mut element, mut accepted) = (generator.to_vec(), 0);
        while accepted < ACCEPTED_IN_A_ROW {
            match chain.sift(element.clone()) {
                Some((level, residue)) => {
                    chain.strengthen(level, &residue);
                    accepted = 0;
                }
                None => accepted += 1,
            }
            for _ in 0..4 {
                let changed = random.usize(..pool.len());
                let other = (changed + random.usize(1..pool.len())) % pool.len();
                pool[changed] = compose(&pool[changed], &pool[other]);
                element = compose(&element, &pool[changed]);
            }
        }
        chain
    }

    /// What is left of an element that the chain lacks, and the level that it got to.
    fn sift(&self, mut element: Mapping) -> Option<(usize, Mapping)> {
        for (index, level) in self.levels.iter().enumerate() {
            let image = element[usize::from(level.orbit[0])];
            match level.orbit.iter().position(|&it| it == image) {
                Some(0) => {}
                Some(place) => element = compose(&level.transversal[place][1], &element),
                None => return Some((index, element)),
            }
        }
        (element != identity(element.len())).then_some((self.levels.len(), element))
    }

    fn strengthen(&mut self, last: usize, residue: &[u8]) {
        if last == self.levels.len() {
            let fixed = identity(residue.len());
            let moved = fixed
                .iter()
                .zip(residue)
                .find(|(point, image)| point != image);
            self.levels.push(Stabiliser {
                generators: Vec::new(),
                orbit: vec![*moved.expect("a residue is not the identity").0],
                transversal: vec![[fixed.clone(), fixed]],
            });
        }
        for level in &mut self.levels[..=last] {
            level.generators.push(residue.to_vec());
            let mut place = 0;
            while let Some(&point) = level.orbit.get(place) {
                for generator in &level.generators {
                    let image = generator[usize::from(point)];
                    if !level.orbit.contains(&image) {
                        let there = compose(generator, &level.transversal[place][0]);
                        level.orbit.push(image);
                        level.transversal.push([there.clone(), inverse(&there)]);
                    }
                }
                place += 1;
            }
        }
    }

    /// Turns an element into the one that stands for its left coset of this group.
    pub fn reduce(&self, element: &mut [u8; MOST_POINTS]) {
        for level in &self.levels {
            let images = level.orbit.iter().map(|&it| element[usize::from(it)]);
            if let Some((_, place @ 1..)) = images.zip(0..).min() {
                let before = *element;
                for (image, &point) in element.iter_mut().zip(&level.transversal[place][0]) {
                    *image = before[usize::from(point)];
                }
            }
        }
    }

    /// An element that takes every point to an image that fits it, if one is found in so many tries.
    pub fn find(
        &self,
        points: usize,
        fits: &impl Fn(usize, usize) -> bool,
        mut tries: u64,
    ) -> Option<Mapping> {
        let is_moved = |level: &Stabiliser, point: usize| {
            (level.generators.iter()).any(|it| usize::from(it[point]) != point)
        };
        let mut settled = vec![Vec::new(); self.levels.len() + 1];
        for point in 0..points {
            let last = self.levels.iter().rposition(|it| is_moved(it, point));
            settled[last.map_or(0, |it| it + 1)].push(point);
        }
        self.complete(0, identity(points), &settled, fits, &mut tries)
    }

    /// `settled` lists, by level, the points whose images no later choice changes.
    fn complete(
        &self,
        level: usize,
        element: Mapping,
        settled: &[Vec<usize>],
        fits: &impl Fn(usize, usize) -> bool,
        tries: &mut u64,
    ) -> Option<Mapping> {
        *tries = tries.checked_sub(1)?;
        (settled[level]
            .iter()
            .all(|&it| fits(it, element[it].into())))
        .then_some(())?;
        let Some(Stabiliser { transversal, .. }) = self.levels.get(level) else {
            return Some(element);
        };
        transversal.iter().find_map(|[choice, _]| {
            self.complete(level + 1, compose(&element, choice), settled, fits, tries)
        })
    }
}
