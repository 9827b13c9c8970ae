//! What is compared with what.

use crate::answer::Answer;
use crate::inputs::{self, HARD_INSTANCES};
use crate::job::Job;
use crate::table::Ratio::{Memory, Time};
use crate::table::{Row, Table};
use crate::workloads::{Classic, Deepest, Irregular, THE_SIX, TILES_3X4, peg_solitaire};

/// The smallest come first: on Linux a child's peak memory is never less than its parent's so far.
pub fn tables() -> Vec<Table> {
    vec![
        startup(),
        contest(),
        explore(),
        solve(),
        hash(),
        irregular(),
        growth(),
        fifteen(),
        good(),
        tiles(),
        pegs(),
    ]
}

fn row<const N: usize>(workload: &'static str, jobs: [Job; N]) -> Row {
    let jobs = jobs.into();
    Row { workload, jobs }
}

fn the_six<const N: usize>(jobs: impl Fn(&Classic, &Deepest) -> [Job; N]) -> Vec<Row> {
    let rows = THE_SIX
        .iter()
        .map(|(it, deepest)| row(it.name, jobs(it, deepest)));
    rows.collect()
}

fn startup() -> Table {
    let smallest = [
        ("wolf-goat-cabbage", 7),
        ("jugs", 6),
        ("missionaries", 11),
        ("bridge-and-torch", 5),
        ("maze", 7),
        ("knight", 6),
    ];
    let rows = smallest.map(|(name, moves)| {
        let solve = Job::wend(&format!("puzzles/{name}.puzzle"), &[], Answer::Moves(moves));
        row(name, [Job::version(), solve])
    });
    Table {
        group: "startup",
        title: "The smallest puzzles",
        columns: &["`--version`", "`solve`"],
        ratios: &[Time("`solve`", "`--version`")],
        rows: rows.into(),
        has_mean: true,
        is_long: false,
    }
}

fn contest() -> Table {
    let problems = [
        ("fire", "moves", 570),
        ("valves", "best", 1950),
        ("rewrites", "moves", 11),
        ("trays", "moves", 22_469),
        ("jumps", "moves", 127),
        ("switches", "moves", 739),
    ];
    let rows =
        problems.map(|(name, result, total)| row(name, Job::of_contest(name, result, total)));
    Table {
        group: "contest",
        title: "Contest problems",
        columns: &["Python", "1 thread"],
        ratios: &[Time("Python", "1 thread")],
        rows: rows.into(),
        has_mean: true,
        is_long: false,
    }
}

fn explore() -> Table {
    Table {
        group: "explore",
        title: "Exploring the whole space",
        columns: &["plain", "tuned", "1 thread", "all cores"],
        ratios: &[
            Time("plain", "1 thread"),
            Time("plain", "all cores"),
            Time("1 thread", "tuned"),
            Time("all cores", "tuned"),
        ],
        rows: the_six(|it, _| {
            [
                it.baseline("plain"),
                it.baseline("tuned"),
                it.explore().on_one_thread(),
                it.explore(),
            ]
        }),
        has_mean: true,
        is_long: false,
    }
}

fn solve() -> Table {
    Table {
        group: "solve",
        title: "Breadth-first search to a deepest state, with its path",
        columns: &["plain", "1 thread", "all cores"],
        ratios: &[Time("plain", "1 thread"), Time("plain", "all cores")],
        rows: the_six(|it, to| {
            [
                it.plain_path(to),
                it.solve(to).on_one_thread(),
                it.solve(to),
            ]
        }),
        has_mean: true,
        is_long: false,
    }
}

fn hash() -> Table {
    Table {
        group: "hash",
        title: "Exploring with `--without dense`",
        columns: &["plain", "1 thread", "2 threads"],
        ratios: &[
            Time("plain", "1 thread"),
            Memory("1 thread", "plain"),
            Time("1 thread", "2 threads"),
        ],
        rows: the_six(|it, _| {
            let hashed = || it.explore().without_dense();
            [
                it.baseline("plain"),
                hashed().on_one_thread(),
                hashed().with(&["--threads", "2"]),
            ]
        }),
        has_mean: true,
        is_long: false,
    }
}

fn irregular() -> Table {
    let workloads = [
        ("sokoban", Irregular::sokoban()),
        ("rush-hour", Irregular::rush_hour()),
        ("water-sort", Irregular::water_sort()),
        ("rover", Irregular::rover()),
        ("rover-array", Irregular::rover_against_an_array()),
    ];
    let rows = workloads.map(|(name, it)| row(name, [it.plain(), it.wend().on_one_thread()]));
    Table {
        group: "irregular",
        title: "Irregular puzzles",
        columns: &["plain", "1 thread"],
        ratios: &[Time("plain", "1 thread"), Memory("1 thread", "plain")],
        rows: rows.into(),
        has_mean: false,
        is_long: false,
    }
}

fn growth() -> Table {
    let explore = |puzzle, settings: &[&str], states, depth| {
        Job::wend(puzzle, settings, Answer::Space { states, depth })
    };
    let knight = |side: u64, depth| {
        let (rows, cols) = (format!("rows={side}"), format!("cols={side}"));
        explore(
            "puzzles/knight-distances.puzzle",
            &[&rows, &cols],
            side * side,
            depth,
        )
    };
    let strides = |length: u64, strides: u64, depth| {
        let (ring, moves) = (format!("length={length}"), format!("strides={strides}"));
        explore(
            "benches/inputs/strides.puzzle",
            &[&ring, &moves],
            length,
            depth,
        )
    };
    let pancakes = [
        explore("puzzles/pancakes.puzzle", &["n=9"], 362_880, 10),
        explore("puzzles/pancakes.puzzle", &["n=10"], 3_628_800, 11),
    ];
    let pairs = [
        ("board", [knight(632, 422), knight(2000, 1334)]),
        (
            "board-from-file",
            [Irregular::small_rover().wend(), Irregular::rover().wend()],
        ),
        (
            "moves",
            [strides(200_000, 20, 28), strides(200_000, 200, 4)],
        ),
        ("states", pancakes.clone()),
        ("states-hashed", pancakes.map(Job::without_dense)),
        (
            "depth",
            [strides(20_000, 1, 19_999), strides(200_000, 1, 199_999)],
        ),
    ];
    let rows = pairs.map(|(name, jobs)| row(name, jobs.map(Job::on_one_thread)));
    Table {
        group: "growth",
        title: "Ten times the size, on one thread",
        columns: &["small", "large"],
        ratios: &[Time("large", "small"), Memory("large", "small")],
        rows: rows.into(),
        has_mean: false,
        is_long: false,
    }
}

fn fifteen() -> Table {
    const FILE: &str = "benches/inputs/fifteen.txt";
    let answer = Answer::Moves(1031);
    let wend = || Job::wend("puzzles/sliding-tiles.puzzle", &[], answer).with(&["--input", FILE]);
    let estimated = || wend().with(&["--algorithm", "ida", "--without", "heuristics"]);
    let jobs = [
        Job::baseline(&["manhattan", FILE], answer),
        estimated().on_one_thread(),
        estimated(),
        wend(),
    ];
    Table {
        group: "fifteen",
        title: "Twenty fifteen-puzzles",
        columns: &["Manhattan", "`estimate`, 1 thread", "`estimate`", "`auto`"],
        ratios: &[
            Time("Manhattan", "`estimate`, 1 thread"),
            Time("Manhattan", "`estimate`"),
            Time("Manhattan", "`auto`"),
        ],
        rows: vec![row("tiles-4x4", jobs)],
        has_mean: false,
        is_long: false,
    }
}

fn good() -> Table {
    let workloads: [(_, _, &[&str]); 5] = [
        ("tiles-5x5", "sliding-tiles", &["rows=5", "cols=5"]),
        ("tiles-7x7", "sliding-tiles", &["rows=7", "cols=7"]),
        ("blocks-30", "blocks", &[]),
        ("freecell", "freecell", &[]),
        ("cube-3x3x3", "cube", &[]),
    ];
    let rows = workloads.map(|(name, puzzle, settings)| {
        let job = Job::wend(
            &format!("puzzles/{puzzle}.puzzle"),
            settings,
            Answer::Solved(HARD_INSTANCES),
        );
        let job = job.with(&["--input", &inputs::path(name), "--good", "--max-time"]);
        row(name, ["2s", "10s"].map(|time| job.clone().with(&[time])))
    });
    Table {
        group: "good",
        title: "Good solutions to three instances",
        columns: &["2 s each", "10 s each"],
        ratios: &[],
        rows: rows.into(),
        has_mean: false,
        is_long: false,
    }
}

fn tiles() -> Table {
    let it = TILES_3X4;
    Table {
        group: "long",
        title: "239,500,800 states of sliding tiles",
        columns: &["tuned", "all cores"],
        ratios: &[Time("all cores", "tuned")],
        rows: vec![row(it.name, [it.baseline("tuned"), it.explore()])],
        has_mean: false,
        is_long: true,
    }
}

fn pegs() -> Table {
    Table {
        group: "long",
        title: "187,636,299 states of peg solitaire",
        columns: &["all cores"],
        ratios: &[],
        rows: vec![row("peg-solitaire", [peg_solitaire()])],
        has_mean: false,
        is_long: true,
    }
}
