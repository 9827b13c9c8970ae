//! Random small families, each level of which is solved here too.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::puzzle;

type Square = (i32, i32);
type Mirror = (bool, bool, bool);

/// A walker (@) pushes rocks (o), and must reach the door (D) or, if there is none, the right edge.
#[derive(Debug)]
pub struct Yard {
    pub rows: i32,
    pub cols: i32,
    pub steps: Vec<Square>,
    pub contents: &'static str,
}

impl Yard {
    fn random(rng: &mut Rng) -> Self {
        let (rows, cols) = [(3, 3), (2, 4), (3, 3)][rng.usize(..3)];
        let all = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        Self {
            rows,
            cols,
            steps: all[..[2, 3, 4, 4][rng.usize(..4)]].to_vec(),
            contents: ["@oo", "@oD", "@#D", "@o#"][rng.usize(..4)],
        }
    }

    fn squares(&self) -> Vec<Square> {
        let row = |row| (0..self.cols).map(move |col| (row, col));
        (0..self.rows).flat_map(row).collect()
    }

    pub fn text(&self) -> String {
        let Self {
            rows,
            cols,
            steps,
            contents,
        } = self;
        let goal = match contents.contains('D') {
            true => "me == find(level, 'D')",
            false => "me.col == board.cols - 1",
        };
        format!(
            "board {rows} by {cols}
            param level: grid of \"@o#D.\" = \"{contents:.<size$}\"
            input level
            const walls = cells(level, '#')
            state me = find(level, '@')
            state rocks = cells(level, 'o')
            move step(d in {steps:?}) {{
              me += d
              require me not in walls
              if me in rocks {{ require me + d not in rocks | walls; rocks ^= {{me, me + d}} }}
            }}
            goal {goal}",
            size = (rows * cols) as usize
        )
    }

    fn levels(&self) -> BTreeSet<String> {
        let mut levels = BTreeSet::from([".".repeat(self.squares().len())]);
        for piece in self.contents.chars() {
            let with_piece = |level: &String| {
                let put = |(at, _)| format!("{}{piece}{}", &level[..at], &level[at + 1..]);
                Vec::from_iter(level.match_indices('.').map(put))
            };
            levels = levels.iter().flat_map(with_piece).collect();
        }
        levels
    }

    /// The fewest moves, and the number of ways with so few.
    fn solve(&self, level: &str) -> Option<(u64, u64)> {
        let squares = self.squares();
        let of = |piece| BTreeSet::from_iter(level.match_indices(piece).map(|it| squares[it.0]));
        let is_open = |square| squares.contains(&square) && !of('#').contains(&square);
        let is_goal = |me: Square| match self.contents.contains('D') {
            true => of('D').contains(&me),
            false => me.1 == self.cols - 1,
        };
        let mut layer = BTreeMap::from([((*of('@').first()?, of('o')), 1)]);
        for moves in 0..20 {
            let ways: u64 = layer
                .iter()
                .filter(|it| is_goal(it.0.0))
                .map(|it| it.1)
                .sum();
            if ways > 0 {
                return Some((moves, ways));
            }
            for ((me, rocks), ways) in std::mem::take(&mut layer) {
                for (down, right) in &self.steps {
                    let [to, beyond] = [1, 2].map(|it| (me.0 + it * down, me.1 + it * right));
                    let mut rocks = rocks.clone();
                    if is_open(to)
                        && (!rocks.remove(&to) || is_open(beyond) && rocks.insert(beyond))
                    {
                        *layer.entry((to, rocks)).or_default() += ways;
                    }
                }
            }
        }
        None
    }

    fn is_minimal(&self, level: &str) -> bool {
        let moves = |level: &str| self.solve(level).map(|it| it.0);
        let mut pieces = level.match_indices(|it| it != '.');
        pieces
            .all(|(at, _)| moves(&format!("{}.{}", &level[..at], &level[at + 1..])) != moves(level))
    }

    /// The least of the images of a level under the mirrors that keep the steps and the goal.
    fn canonical(&self, level: &str) -> String {
        let turn = |(rows, cols, swaps): Mirror, (row, col): Square, (bottom, right): Square| {
            let (row, col) = (
                if rows { bottom - row } else { row },
                if cols { right - col } else { col },
            );
            if swaps { (col, row) } else { (row, col) }
        };
        let mirrors = (0..8).map(|it| (it & 1 > 0, it & 2 > 0, it & 4 > 0));
        let mirrors = mirrors.filter(|&it| {
            (!it.2 || self.rows == self.cols)
                && (self.contents.contains('D') || !it.1 && !it.2)
                && (self.steps.iter()).all(|&step| self.steps.contains(&turn(it, step, (0, 0))))
        });
        let image = |mirror| {
            let placed = self.squares().into_iter().zip(level.chars());
            let placed =
                placed.map(|(at, piece)| (turn(mirror, at, (self.rows - 1, self.cols - 1)), piece));
            BTreeMap::from_iter(placed).into_values().collect()
        };
        mirrors.map(image).min().unwrap()
    }

    /// The levels that a command makes, each of which must have the figures that are claimed.
    fn generate(&self, flags: &str) -> Vec<String> {
        let ran = puzzle(&self.text()).wend(&format!("generate test.puzzle --json {flags}"));
        let ran = ran.has_fields(json!({"exhaustive": true, "candidates": self.levels().len()}));
        let level = |level: &Value| {
            let picture = level["data"].as_str().unwrap().replace('\n', "");
            let (moves, ways) = self.solve(&picture).unwrap();
            assert_eq!(
                (&level["moves"], &level["solutions"]),
                (&json!(moves), &json!(ways.to_string()))
            );
            self.canonical(&picture)
        };
        let mut levels = Vec::from_iter(
            ran.objects()[0]["levels"]
                .as_array()
                .unwrap()
                .iter()
                .map(level),
        );
        levels.sort();
        levels
    }

    fn classes(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let wanted = self.levels().into_iter().filter(|it| is_wanted(it));
        Vec::from_iter(BTreeSet::from_iter(wanted.map(|it| self.canonical(&it))))
    }
}

#[test]
fn small_families_agree_with_brute_force() {
    let mut found = 0;
    for seed in 0..10 {
        let yard = Yard::random(&mut Rng::with_seed(seed));
        let off = ["", "--without goal-tables", "--engine interpreter"][seed as usize % 3];
        let moves = |level: &str| yard.solve(level).map(|it| it.0);
        let most = yard.levels().iter().filter_map(|it| moves(it)).max();
        let hardest = yard.classes(|it| moves(it) == most);
        let flags = format!("--where `moves == {}` --take 999 {off}", most.unwrap());
        assert_eq!(yard.generate(&flags), hardest, "{yard:?}");
        let best = yard.generate(&format!("--maximize moves {off}"));
        assert_eq!(best.len(), hardest.len().min(10), "{yard:?}");
        assert!(best.iter().all(|it| hardest.contains(it)), "{yard:?}");

        let is_unique = |level: &str| matches!(yard.solve(level), Some((3.., 1)));
        let minimal = yard.classes(|it| is_unique(it) && yard.is_minimal(it));
        let flags = format!("--where `moves >= 3 and solutions == 1` --minimal --take 999 {off}");
        assert_eq!(yard.generate(&flags), minimal, "{yard:?}");
        found += minimal.len();
    }
    assert!(found > 10, "only {found} levels were minimal");
}
