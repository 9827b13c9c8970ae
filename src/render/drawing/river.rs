//! Variables that put things on one of two sides. If something changes sides at every move, as a
//! boat does, the line between them is a river.

use super::Script;
use super::diagram::{Panel, PlacedSprites, chip_width, name_of};
use super::markup::{Point, path, rect, text, text_width};
use super::nearby::Nearby;
use super::sprites::{self, CHIP_HEIGHT};
use crate::lang::model::{Domain, Type, Value};

const MOST_THINGS: u64 = 32;
const MOST_IN_A_COLUMN: usize = 8;
const MOST_BEADS: i64 = 12;
const PADDING: i32 = 14;
const GAP: i32 = 8;
const HEADING: i32 = 26;
const BEAD_PITCH: i32 = 26;

/// One variable, laid out from the top of its row.
struct RiverRow {
    variable: usize,
    kind: RowKind,
    top: i32,
}

enum RowKind {
    /// A bool, a set, or a map to bools: things of which it is true or false.
    Things {
        things: Vec<Value>,
        labels: Vec<String>,
        /// What holds on the left, which is where most things start.
        left: bool,
        width: i32,
        abreast: i32,
    },
    /// An int from 0 to this, as that many beads of which so many are on one side.
    Beads { total: i64, counts_left: bool },
}

pub struct Banks {
    rows: Vec<RiverRow>,
    is_river: bool,
    /// The width of one bank.
    bank: i32,
    height: i32,
}

impl Banks {
    pub fn new(script: &Script, nearby: &Nearby) -> Option<Self> {
        let variables = 0..script.instance.program.variables.len();
        let mut kinds: Vec<_> = variables.clone().map(|it| things(script, it)).collect();
        let is_river = (variables.clone().zip(&kinds)).any(|(variable, kind)| {
            kind.as_ref()
                .is_some_and(|it| it.has_ferry(script, nearby, variable))
        });
        for variable in variables.filter(|_| is_river) {
            kinds[variable] = kinds[variable].take().or_else(|| beads(script, variable));
        }
        let (mut rows, mut top, mut bank) = (Vec::new(), PADDING / 2, 0);
        for (variable, kind) in kinds.into_iter().enumerate() {
            let Some(kind) = kind else { continue };
            let (size, name) = (
                kind.size(),
                &script.instance.program.variables[variable].name,
            );
            bank = bank.max(size.x).max(text_width(&format!("not {name}"), 12));
            rows.push(RiverRow {
                variable,
                kind,
                top,
            });
            top += HEADING + size.y;
        }
        (!rows.is_empty()).then_some(Self {
            rows,
            is_river,
            bank: bank.max(90) + 2 * PADDING,
            height: top + PADDING / 2,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|row| row.variable)
    }

    fn channel(&self) -> i32 {
        if self.is_river { 84 } else { 12 }
    }

    /// Where the things of one side begin.
    fn edge(&self, is_left: bool) -> i32 {
        PADDING
            + if is_left {
                0
            } else {
                self.bank + self.channel()
            }
    }

    fn water(&self) -> String {
        let wave = |row: i32| {
            let (x, y) = (self.bank + 12 + 26 * (row % 2), 18 + 26 * row);
            format!("M{x} {y}q4-5 8 0t8 0t8 0t8 0")
        };
        rect(
            "water",
            Point::new(self.bank - 12, 0),
            self.channel() + 24,
            self.height,
            0,
        ) + &path(
            "wave",
            &(0..(self.height - 4) / 26).map(wave).collect::<String>(),
        )
    }
}

impl Panel for Banks {
    fn size(&self) -> Point {
        Point::new(2 * self.bank + self.channel(), self.height)
    }

    fn backdrop(&self, script: &Script) -> String {
        let mut markup = if self.is_river {
            self.water()
        } else {
            String::new()
        };
        let class = if self.is_river { "bank" } else { "floor" };
        for is_left in [true, false] {
            let edge = self.edge(is_left);
            markup += &rect(
                class,
                Point::new(edge - PADDING, 0),
                self.bank,
                self.height,
                10,
            );
            for row in &self.rows {
                let name = &script.instance.program.variables[row.variable].name;
                if let RowKind::Things { left, .. } = &row.kind {
                    let heading = &match *left == is_left {
                        true => name.clone(),
                        false => format!("not {name}"),
                    };
                    markup += &text(
                        "note start",
                        Point::new(edge, row.top + HEADING / 2),
                        12,
                        heading,
                    );
                }
            }
        }
        markup
    }

    fn place(&self, script: &Script, state: &[Value], placed: &mut PlacedSprites) {
        for (number, row) in self.rows.iter().enumerate() {
            let (value, top) = (&state[row.variable], row.top + HEADING);
            match &row.kind {
                RowKind::Things {
                    things,
                    labels,
                    left,
                    width,
                    abreast,
                } => {
                    for (place, (thing, label)) in (0..).zip(things.iter().zip(labels)) {
                        let x = self.edge(holds(value, thing) == *left)
                            + place % abreast * (width + GAP);
                        let y = top + place / abreast * (CHIP_HEIGHT + GAP);
                        let colour = (*thing != Value::Undefined).then_some(place as usize);
                        let middle = Point::new(x + width / 2, y + CHIP_HEIGHT / 2);
                        placed.push((sprites::chip(label, *width, colour), middle));
                    }
                }
                RowKind::Beads { total, counts_left } => {
                    let name = &script.instance.program.variables[row.variable].name;
                    let caption = sprites::caption(&format!("{name} {}", value.int()));
                    placed.push((
                        caption,
                        Point::new(self.edge(*counts_left), row.top + HEADING / 2),
                    ));
                    let on_left = if *counts_left {
                        value.int()
                    } else {
                        total - value.int()
                    };
                    for bead in 0..*total {
                        let x = self.edge(bead < on_left) + bead as i32 * BEAD_PITCH + 11;
                        placed.push((sprites::bead(number), Point::new(x, top + 12)));
                    }
                }
            }
        }
    }
}

impl RowKind {
    fn size(&self) -> Point {
        match self {
            Self::Things {
                things,
                width,
                abreast,
                ..
            } => {
                let lines = (things.len() as i32 + abreast - 1) / abreast;
                Point::new(abreast * (width + GAP) - GAP, lines * (CHIP_HEIGHT + GAP))
            }
            Self::Beads { total, .. } => Point::new(*total as i32 * BEAD_PITCH, BEAD_PITCH + 4),
        }
    }

    /// Where the frames have too few moves to tell, it goes by those near the start.
    fn has_ferry(&self, script: &Script, nearby: &Nearby, variable: usize) -> bool {
        let Self::Things { things, .. } = self else {
            return false;
        };
        let frames = (1..script.states.len()).filter_map(|it| Some([(script.before)(it)?, it]));
        let mut moves = Vec::from_iter(frames.map(|it| it.map(|frame| &script.states[frame])));
        if moves.len() < 2 {
            moves = Vec::from_iter(
                nearby
                    .moves
                    .iter()
                    .map(|it| it.map(|place| &nearby.states[place])),
            );
        }
        let always_crosses = |thing: &Value| {
            (moves.iter()).all(|[before, after]| {
                holds(&before[variable], thing) != holds(&after[variable], thing)
            })
        };
        moves.len() >= 2 && things.iter().any(always_crosses)
    }
}

fn holds(value: &Value, thing: &Value) -> bool {
    match value {
        Value::Set(set) => set.contains(thing),
        Value::Map(map) => map.get(thing).is_some_and(Value::is_true),
        _ => value.is_true(),
    }
}

fn things(script: &Script, variable: usize) -> Option<RowKind> {
    let (declared, start) = (
        &script.instance.program.variables[variable],
        &script.states[0][variable],
    );
    let things: Vec<Value> = match (&declared.ty, &script.instance.domains[variable]) {
        (Type::Bool, _) => vec![Value::Undefined],
        (Type::Map(_, item), _)
            if **item == Type::Bool && start.elements().len() <= MOST_THINGS =>
        {
            start.elements().iter().collect()
        }
        (Type::Set(_), Some(Domain::Set { element, .. })) => (element
            .members()
            .filter(|it| it.len() <= MOST_THINGS)?
            .iter())
        .collect(),
        (Type::Set(element), None) => match &**element {
            Type::Enum(it) if it.members.len() as u64 <= MOST_THINGS => {
                (0..it.members.len() as u32).map(Value::Member).collect()
            }
            _ => return None,
        },
        _ => return None,
    };
    let label = |thing: &Value| match thing {
        // A bool is a marker, under its name or the opposite.
        Value::Undefined => "◆".into(),
        _ => name_of(script, thing, declared.ty.element()),
    };
    let labels: Vec<String> = things.iter().map(label).collect();
    (!things.is_empty()).then(|| RowKind::Things {
        left: 2 * things.iter().filter(|it| holds(start, it)).count() > things.len(),
        width: chip_width(&labels),
        abreast: things.len().div_ceil(MOST_IN_A_COLUMN) as i32,
        things,
        labels,
    })
}

fn beads(script: &Script, variable: usize) -> Option<RowKind> {
    let Some(Domain::Members(members)) = &script.instance.domains[variable] else {
        return None;
    };
    let total = members.len() as i64 - 1;
    let is_a_count =
        (1..=MOST_BEADS).contains(&total) && members.iter().eq((0..=total).map(Value::Int));
    is_a_count.then(|| RowKind::Beads {
        total,
        counts_left: script.states[0][variable].int() > 0,
    })
}
