//! Sprites over a backdrop, and where each one is in each frame.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::markup::{Point, group};
use super::sprites;

/// More sprites of one kind than this, moving at once, are paired in order and not by distance.
const MOST_PAIRED_BY_DISTANCE: usize = 64;

#[derive(Default)]
pub struct Film {
    pub size: Point,
    pub is_board: bool,
    pub backdrop: String,
    /// What no sprite may hide.
    pub overlay: String,
    pub sprites: Vec<Sprite>,
    /// Those that are drawn on top come last.
    pub tracks: Vec<Track>,
    /// Where a lone walker is in each frame.
    pub route: Vec<Point>,
    /// The variables that it shows.
    pub drawn: BTreeSet<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sprite {
    /// SVG, drawn around the origin.
    pub markup: String,
    pub is_on_top: bool,
}

/// The life of one thing on the screen.
pub struct Track {
    pub sprite: usize,
    /// Each frame in which it comes to a new place, beginning with that in which it appears.
    pub stops: Vec<(usize, Point)>,
    /// The first frame without it.
    pub end: Option<usize>,
}

/// A sprite, by its number, in a place.
pub type Item = (usize, Point);

/// Is given frames, and works out which sprite went where.
#[derive(Default)]
pub struct Camera {
    sprites: Vec<Sprite>,
    numbers: FxHashMap<Sprite, usize>,
    last: Vec<Item>,
    cuts: Vec<Cut>,
}

/// The difference between two frames: for each sprite, where it went from and where it came.
struct Cut {
    changes: BTreeMap<usize, [Vec<Point>; 2]>,
    /// If in doubt, what moved was in one of these places.
    named: Vec<Point>,
    /// Whether it is no move.
    is_leap: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sliding {
    Always,
    /// Not if it ever comes from nowhere or goes nowhere, as a light does that is switched.
    IfConserved,
}

impl Camera {
    pub fn number(&mut self, sprite: Sprite) -> usize {
        *self.numbers.entry(sprite).or_insert_with_key(|sprite| {
            self.sprites.push(sprite.clone());
            self.sprites.len() - 1
        })
    }

    pub fn shoot(&mut self, mut items: Vec<Item>, named: Vec<Point>, is_leap: bool) {
        items.sort_unstable();
        let mut changes = BTreeMap::<usize, [Vec<Point>; 2]>::new();
        let (mut old, mut new) = (self.last.iter().peekable(), items.iter().peekable());
        loop {
            let (side, item) = match (old.peek(), new.peek()) {
                (Some(a), Some(b)) if a == b => {
                    old.next();
                    new.next();
                    continue;
                }
                (Some(a), b) if b.is_none_or(|b| a < b) => (0, old.next()),
                _ => (1, new.next()),
            };
            let Some(&(sprite, at)) = item else { break };
            changes.entry(sprite).or_default()[side].push(at);
        }
        self.cuts.push(Cut {
            changes,
            named,
            is_leap,
        });
        self.last = items;
    }

    pub fn develop(mut self, size: Point, backdrop: String, sliding: Sliding) -> Film {
        let mut slides = vec![true; self.sprites.len()];
        for (&sprite, sides) in self
            .cuts
            .iter()
            .filter(|cut| !cut.is_leap)
            .flat_map(|cut| &cut.changes)
        {
            slides[sprite] &= sliding == Sliding::Always || !sides.iter().any(Vec::is_empty);
        }
        let mut tracks = self.presses(&slides);
        let mut standing = FxHashMap::<Item, Vec<usize>>::default();
        for (frame, Cut { changes, named, .. }) in self.cuts.into_iter().enumerate() {
            for (sprite, [mut gone, come]) in changes {
                let mut lift = |at| standing.get_mut(&(sprite, at)).and_then(Vec::pop);
                let mut arrivals = Vec::new();
                for at in come {
                    let from = slides[sprite].then(|| take_origin(&mut gone, at, &named));
                    let track = from.flatten().and_then(&mut lift).unwrap_or_else(|| {
                        let (stops, end) = (Vec::new(), None);
                        tracks.push(Track { sprite, stops, end });
                        tracks.len() - 1
                    });
                    tracks[track].stops.push((frame, at));
                    arrivals.push((at, track));
                }
                for track in gone.into_iter().filter_map(lift) {
                    tracks[track].end = Some(frame);
                }
                for (at, track) in arrivals {
                    standing.entry((sprite, at)).or_default().push(track);
                }
            }
        }
        tracks.sort_by_key(|track| self.sprites[track.sprite].is_on_top);
        Film {
            size,
            backdrop,
            sprites: self.sprites,
            tracks,
            ..Film::default()
        }
    }

    /// Where things are switched on and off, the square that a move names is outlined, and not they.
    fn presses(&mut self, slides: &[bool]) -> Vec<Track> {
        if slides.iter().all(|&it| it) || self.cuts.iter().all(|it| it.named.is_empty()) {
            return Vec::new();
        }
        for (sprite, _) in self.sprites.iter_mut().zip(slides).filter(|it| !it.1) {
            sprite.markup = group("switched", Point::ORIGIN, &sprite.markup);
        }
        let sprite = self.number(sprites::press());
        let presses = self.cuts.iter().enumerate().flat_map(|(frame, cut)| {
            (cut.named.iter()).map(move |&at| Track {
                sprite,
                stops: vec![(frame, at)],
                end: Some(frame + 1),
            })
        });
        presses.collect()
    }
}

/// Removes from `gone` the place from which a sprite most likely came to `to`.
fn take_origin(gone: &mut Vec<Point>, to: Point, named: &[Point]) -> Option<Point> {
    let near = gone.iter().enumerate().take(MOST_PAIRED_BY_DISTANCE);
    let (place, _) =
        near.min_by_key(|(_, from)| (!named.contains(from), from.squared_distance(to)))?;
    Some(gone.remove(place))
}

impl Film {
    pub fn is_blank(&self) -> bool {
        self.size == Point::ORIGIN
    }

    /// On a large board a route, its ends and its walker would be lost at their true size.
    pub fn magnification(&self) -> i32 {
        (self.size.x.max(self.size.y) / 800).max(1)
    }

    pub fn magnified(&self, markup: &str) -> String {
        match self.magnification() {
            1 => markup.into(),
            scale => format!(r#"<g transform="scale({scale})">{markup}</g>"#),
        }
    }

    pub fn route_width(&self) -> i32 {
        6 * self.magnification() - 2
    }

    pub fn enlarge_walker(&mut self) {
        if let Some(walker) = self.sprites.iter().position(|it| it.is_on_top) {
            self.sprites[walker].markup = self.magnified(&self.sprites[walker].markup);
        }
    }

    /// The route so far and the sprites of one frame, without the backdrop.
    pub fn still(&self, frame: usize, marks_moved: bool) -> String {
        let mut markup = String::new();
        if frame > 0 && !self.route.is_empty() {
            let points: Vec<_> = (self.route[..=frame].iter())
                .map(|Point { x, y }| format!("{x},{y}"))
                .collect();
            let (points, width) = (points.join(" "), self.route_width());
            markup +=
                &format!(r#"<polyline class="route" stroke-width="{width}" points="{points}"/>"#);
        }
        for track in &self.tracks {
            if let Some((since, at)) = track.stop_at(frame) {
                let class = if since == frame && marks_moved {
                    "moved"
                } else {
                    ""
                };
                markup += &group(class, at, &self.sprites[track.sprite].markup);
            }
        }
        markup + &self.overlay
    }
}

impl Track {
    pub fn stop_at(&self, frame: usize) -> Option<(usize, Point)> {
        let reached = self.stops.partition_point(|&(since, _)| since <= frame);
        let is_over = self.end.is_some_and(|end| end <= frame);
        self.stops[..reached].last().copied().filter(|_| !is_over)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn film(frames: &[Vec<i32>], named: &[i32]) -> Film {
        let point = |&x: &i32| Point::new(x, 0);
        let mut camera = Camera::default();
        let (markup, is_on_top) = (String::new(), false);
        let sprite = camera.number(Sprite { markup, is_on_top });
        for (number, frame) in frames.iter().enumerate() {
            let items = frame.iter().map(|x| (sprite, point(x))).collect();
            camera.shoot(items, named.iter().map(point).collect(), number == 0);
        }
        camera.develop(Point::ORIGIN, String::new(), Sliding::IfConserved)
    }

    fn journeys(film: &Film) -> Vec<Vec<i32>> {
        let places = |track: &Track| track.stops.iter().map(|(_, at)| at.x).collect();
        film.tracks.iter().map(places).collect()
    }

    #[test]
    fn the_piece_that_a_move_names_is_the_one_that_jumps() {
        let frames = [vec![0, 1], vec![2]];
        assert_eq!(journeys(&film(&frames, &[0])), [vec![0, 2], vec![1]]);
        assert_eq!(journeys(&film(&frames, &[])), [vec![0], vec![1, 2]]);
    }

    #[test]
    fn what_is_switched_off_and_on_does_not_slide() {
        let frames = [vec![0, 1], vec![0], vec![2]];
        assert_eq!(journeys(&film(&frames, &[])), [[0], [1], [2]]);
    }

    #[test]
    fn tracks_give_every_frame_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let frame = |_| (0..rng.usize(0..5)).map(|_| rng.i32(0..4)).collect();
            let frames: Vec<Vec<i32>> = (0..5).map(frame).collect();
            let film = film(&frames, &[1]);
            for (number, mut expected) in frames.into_iter().enumerate() {
                let stops = film
                    .tracks
                    .iter()
                    .filter(|it| it.sprite == 0)
                    .filter_map(|it| it.stop_at(number));
                let mut shown: Vec<i32> = stops.map(|(_, at)| at.x).collect();
                shown.sort_unstable();
                expected.sort_unstable();
                assert_eq!(shown, expected);
            }
        }
    }
}
