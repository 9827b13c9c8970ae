//! Seeded inputs, which are too large to keep in the repository.

type Writer = fn(&mut Random) -> Vec<String>;

/// Each is written as lines.
const INPUTS: [(&str, Writer); 13] = [
    ("small-terrain", |random| terrain(316, random)),
    ("terrain", |random| terrain(1000, random)),
    ("fire", fire),
    ("valves", valves),
    ("rewrites", rewrites),
    ("trays", trays),
    ("jumps", jumps),
    ("switches", switches),
    ("tiles-5x5", |random| hard(random, |it| tiles(5, it))),
    ("tiles-7x7", |random| hard(random, |it| tiles(7, it))),
    ("blocks-30", |random| {
        hard(random, |it| format!("30\n{}\n{}", towers(it), towers(it)))
    }),
    ("freecell", |random| {
        hard(random, |it| (1 + it.below(32_000)).to_string())
    }),
    ("cube-3x3x3", |random| hard(random, scramble)),
];

pub const HARD_INSTANCES: usize = 3;

pub fn path(name: &str) -> String {
    format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR"))
}

pub fn write_all() -> Result<(), String> {
    INPUTS.into_iter().try_for_each(|(name, write)| {
        let (path, text) = (path(name), write(&mut Random(1)).join("\n") + "\n");
        std::fs::write(&path, text).map_err(|error| format!("{path}: {error}"))
    })
}

/// It is spelled out, so that no update of a crate can change the known answers.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn text(&mut self, length: usize, letters: &str) -> String {
        let letter = |_| char::from(letters.as_bytes()[self.below(letters.len())]);
        (0..length).map(letter).collect()
    }
}

fn spaced(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|it| it.to_string())).join(" ")
}

fn terrain(side: usize, random: &mut Random) -> Vec<String> {
    (0..side).map(|_| random.text(side, "123456789")).collect()
}

fn fire(random: &mut Random) -> Vec<String> {
    let mut rows = Vec::from_iter((0..1000).map(|_| random.text(1000, "....#")));
    for (row, col, marks) in [(500, 498, "..J.."), (450, 400, ".F."), (560, 420, ".F.")] {
        rows[row].replace_range(col..col + marks.len(), marks);
    }
    rows
}

fn valves(random: &mut Random) -> Vec<String> {
    (0..17)
        .map(|_| spaced([9, 9, 25].map(|it| random.below(it))))
        .collect()
}

fn rewrites(random: &mut Random) -> Vec<String> {
    let rules = [
        ("ab", "ca"),
        ("c", "bd"),
        ("da", "b"),
        ("a", "dc"),
        ("bb", "ad"),
        ("d", "ab"),
    ];
    let from = random.text(10, "abcd");
    let (mut to, mut steps) = (from.clone(), 0);
    while steps < 11 {
        let ((old, new), at) = (rules[random.below(rules.len())], random.below(to.len()));
        if to[at..].starts_with(old) {
            to.replace_range(at..at + old.len(), new);
            steps += 1;
        }
    }
    let lines = [(&*from, &*to)].into_iter().chain(rules);
    lines
        .map(|(left, right)| format!("{left} {right}"))
        .collect()
}

fn trays(random: &mut Random) -> Vec<String> {
    let (mut tray, mut gap) = ([0, 1, 2, 3, 4, 5, 6, 7], 0);
    let scramble = |_| {
        for _ in 0..200 {
            let to = [
                gap ^ 4,
                gap - usize::from(gap % 4 > 0),
                gap + usize::from(gap % 4 < 3),
            ][random.below(3)];
            tray.swap(std::mem::replace(&mut gap, to), to);
        }
        spaced(tray)
    };
    (0..1000).map(scramble).collect()
}

fn jumps(random: &mut Random) -> Vec<String> {
    vec![spaced(
        (0..50_000).map(|at| at / 1000 * 2 + random.below(2)),
    )]
}

fn switches(random: &mut Random) -> Vec<String> {
    let listed = |mask: usize| {
        format!(
            "{:?}",
            Vec::from_iter((0..10).filter(|it| mask >> it & 1 == 1))
        )
        .replace(' ', "")
    };
    let machine = |_| {
        let buttons = Vec::from_iter((0..5 + random.below(8)).map(|_| 1 + random.below(1023)));
        let wanted = buttons
            .iter()
            .fold(0, |lit, it| lit ^ (it * random.below(2)));
        format!(
            "{} [{}]",
            listed(wanted),
            Vec::from_iter(buttons.into_iter().map(listed)).join(",")
        )
    };
    (0..200).map(machine).collect()
}

fn hard(random: &mut Random, instance: fn(&mut Random) -> String) -> Vec<String> {
    (0..HARD_INSTANCES)
        .map(|_| instance(random) + "\n")
        .collect()
}

/// An even permutation with the gap at home can be solved.
fn tiles(side: usize, random: &mut Random) -> String {
    let mut tray = Vec::from_iter(0..side * side);
    for _ in 0..1000 {
        let [first, offset] = [1, 2].map(|less| random.below(tray.len() - less));
        tray.swap(1 + first, 1 + (first + 1 + offset) % (side * side - 1));
    }
    spaced(tray)
}

/// What each of 30 blocks stands on.
fn towers(random: &mut Random) -> String {
    let (mut left, mut under, mut top) = (Vec::from_iter(1..=30), [0; 30], 0);
    while !left.is_empty() {
        let block = left.swap_remove(random.below(left.len()));
        under[block - 1] = if random.below(6) == 0 { 0 } else { top };
        top = block;
    }
    spaced(under)
}

fn scramble(random: &mut Random) -> String {
    let turn = |_| random.text(1, "URFDLB") + ["", "2", "'"][random.below(3)];
    Vec::from_iter((0..60).map(turn)).join(" ")
}
