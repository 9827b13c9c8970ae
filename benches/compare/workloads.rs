//! The puzzles that have baselines, with their settings and answers.

use crate::answer::Answer;
use crate::inputs;
use crate::job::Job;

/// A puzzle with both a `plain` and a `tuned` baseline.
pub struct Classic {
    pub name: &'static str,
    puzzle: &'static str,
    settings: &'static [&'static str],
    states: u64,
    depth: u64,
}

/// The last state that `plain` meets, as it packs it and as a goal.
pub struct Deepest {
    packed: &'static str,
    goal: &'static str,
}

pub const THE_SIX: [(Classic, Deepest); 6] = [
    (
        Classic {
            name: "tiles-2x5",
            puzzle: "puzzles/sliding-tiles.puzzle",
            settings: &["rows=2", "cols=5"],
            states: 1_814_400,
            depth: 55,
        },
        Deepest {
            packed: "578916234",
            goal: "tile == \"4326198750\"",
        },
    ),
    (
        Classic {
            name: "pancake-10",
            puzzle: "puzzles/pancakes.puzzle",
            settings: &["n=10"],
            states: 3_628_800,
            depth: 11,
        },
        Deepest {
            packed: "631584792",
            goal: "stack == [3, 10, 8, 5, 9, 6, 2, 4, 7, 1]",
        },
    ),
    (
        Classic {
            name: "hanoi-4x12",
            puzzle: "puzzles/hanoi.puzzle",
            settings: &["discs=12", "pegs=4"],
            states: 16_777_216,
            depth: 81,
        },
        Deepest {
            packed: "aaaaaa",
            goal: "all(peg[d] == 3 for d in 1..discs)",
        },
    ),
    (
        Classic {
            name: "lights-5x5",
            puzzle: "puzzles/lights-out.puzzle",
            settings: &["size=5"],
            states: 8_388_608,
            depth: 15,
        },
        Deepest {
            // `plain` starts with every light off and the puzzle with every light on.
            packed: "1220d8e",
            goal: "lit == {(0,0),(0,4),(1,0),(1,1),(1,4),(2,2),(2,3),(2,4),(3,0),(3,1),(3,3),(3,4),(4,0),(4,2),(4,3)}",
        },
    ),
    (
        Classic {
            name: "cube-2x2x2",
            puzzle: "puzzles/pocket-cube.puzzle",
            settings: &["corners=0..6"],
            states: 3_674_160,
            depth: 11,
        },
        Deepest {
            packed: "5060401000302",
            goal: "corner == [2, 3, 0, 1, 4, 6, 5] and twist == [0] * 7",
        },
    ),
    (
        Classic {
            name: "knight-2000",
            puzzle: "puzzles/knight-distances.puzzle",
            settings: &["rows=2000", "cols=2000"],
            states: 4_000_000,
            depth: 1334,
        },
        Deepest {
            packed: "7cf000007cf",
            goal: "knight == (2000, 2000)",
        },
    ),
];

pub const TILES_3X4: Classic = Classic {
    name: "tiles-3x4",
    puzzle: "puzzles/sliding-tiles.puzzle",
    settings: &["rows=3", "cols=4"],
    states: 239_500_800,
    depth: 53,
};

impl Classic {
    fn space(&self) -> Answer {
        let Self { states, depth, .. } = *self;
        Answer::Space { states, depth }
    }

    pub fn baseline(&self, style: &str) -> Job {
        Job::baseline(&[style, self.name], self.space())
    }

    pub fn explore(&self) -> Job {
        Job::wend(self.puzzle, self.settings, self.space())
    }

    pub fn plain_path(&self, to: &Deepest) -> Job {
        Job::baseline(&["path", self.name, to.packed], Answer::Moves(self.depth))
    }

    pub fn solve(&self, to: &Deepest) -> Job {
        Job::wend(self.puzzle, self.settings, Answer::Moves(self.depth)).with(&[
            "--algorithm",
            "bfs",
            "--goal",
            to.goal,
        ])
    }
}

/// A puzzle that Wend and a plain baseline both read from one file.
pub struct Irregular {
    baseline: &'static str,
    puzzle: &'static str,
    param: &'static str,
    file: String,
    answer: Answer,
}

impl Irregular {
    pub fn sokoban() -> Self {
        Self {
            baseline: "sokoban",
            puzzle: "puzzles/sokoban.puzzle",
            param: "level",
            file: "benches/inputs/sokoban.xsb".into(),
            answer: Answer::Space {
                states: 3_219_025,
                depth: 75,
            },
        }
    }

    pub fn rush_hour() -> Self {
        Self {
            baseline: "rush-hour",
            puzzle: "puzzles/rush-hour.puzzle",
            param: "lot",
            file: "benches/inputs/rush-hour.txt".into(),
            answer: Answer::Space {
                states: 541_934,
                depth: 24,
            },
        }
    }

    pub fn water_sort() -> Self {
        Self {
            baseline: "water-sort",
            puzzle: "puzzles/water-sort.puzzle",
            param: "start",
            file: "benches/inputs/water-sort.json".into(),
            answer: Answer::Space {
                states: 2_470_076,
                depth: 27,
            },
        }
    }

    pub fn rover() -> Self {
        Self {
            baseline: "rover",
            puzzle: "puzzles/rover.puzzle",
            param: "terrain",
            file: inputs::path("terrain"),
            answer: Answer::Cost(7115),
        }
    }

    pub fn rover_against_an_array() -> Self {
        Self {
            baseline: "rover-array",
            ..Self::rover()
        }
    }

    pub fn small_rover() -> Self {
        Self {
            file: inputs::path("small-terrain"),
            answer: Answer::Cost(2298),
            ..Self::rover()
        }
    }

    pub fn plain(&self) -> Job {
        Job::baseline(&[self.baseline, &self.file], self.answer)
    }

    pub fn wend(&self) -> Job {
        let setting = format!("{}=@{}", self.param, self.file);
        Job::wend(self.puzzle, &[&setting], self.answer)
    }
}

/// The English board's 187,636,299 states in 32 layers, as OEIS A335656 lists them.
pub fn peg_solitaire() -> Job {
    let layers = Answer::Layers(1_042_882_371_017_718_485);
    Job::wend("puzzles/peg-solitaire.puzzle", &[], layers)
}
