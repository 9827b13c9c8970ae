//! States without a board. A variable's type and domain choose a panel for it, if any suits.

use std::collections::BTreeSet;

use super::Script;
use super::film::{Camera, Film, Sliding, Sprite};
use super::markup::{Point, fitting_size, group, rect, text, text_width};
use super::nearby::Nearby;
use super::river::Banks;
use super::sprites::{self, CHIP_FONT, CHIP_HEIGHT, Colour};
use crate::lang::model::{Domain, Type, Value};
use crate::render::words::brief;

const MOST_PANELS: usize = 6;
const MOST_COLUMNS: u64 = 16;
const MOST_IN_A_COLUMN: u64 = 24;
const MOST_IN_A_ROW: u64 = 96;
const TILES_ABREAST: i32 = 12;
const MARGIN: i32 = 4;
const GAP: i32 = 12;
const HEADING: i32 = 22;
const PITCH: i32 = CHIP_HEIGHT + 4;
const GAUGE_HEIGHT: i32 = 130;

pub type PlacedSprites = Vec<(Sprite, Point)>;

/// A part of the picture, with its top left at the origin.
pub trait Panel {
    fn size(&self) -> Point;
    fn backdrop(&self, script: &Script) -> String;
    fn place(&self, script: &Script, state: &[Value], placed: &mut PlacedSprites);
}

pub fn film(script: &Script) -> Film {
    if script.states.is_empty() {
        return Film::default();
    }
    let nearby = &Nearby::new(script.instance, &script.states[0]);
    let banks = Banks::new(script, nearby);
    let mut drawn: BTreeSet<usize> = banks.iter().flat_map(Banks::variables).collect();
    let mut panels: Vec<Box<dyn Panel>> = banks.into_iter().map(|it| Box::new(it) as _).collect();
    for variable in 0..script.instance.program.variables.len() {
        if panels.len() < MOST_PANELS
            && !drawn.contains(&variable)
            && let Some(panel) = CollectionPanel::new(script, nearby, variable)
        {
            drawn.insert(variable);
            panels.push(Box::new(panel));
        }
    }
    let Some(width) = panels.iter().map(|it| it.size().x).max() else {
        return Film::default();
    };
    let (mut corners, mut backdrop, mut top) = (Vec::new(), String::new(), MARGIN);
    for panel in &panels {
        let corner = Point::new(MARGIN + (width - panel.size().x) / 2, top);
        backdrop += &group("", corner, &panel.backdrop(script));
        corners.push(corner);
        top += panel.size().y + GAP;
    }
    let mut camera = Camera::default();
    for (frame, state) in script.states.iter().enumerate() {
        let (mut items, mut placed) = (Vec::new(), PlacedSprites::new());
        for (panel, corner) in panels.iter().zip(&corners) {
            panel.place(script, state, &mut placed);
            items.extend(placed.drain(..).map(|(sprite, at)| {
                (
                    camera.number(sprite),
                    Point::new(corner.x + at.x, corner.y + at.y),
                )
            }));
        }
        camera.shoot(items, Vec::new(), script.is_leap(frame));
    }
    let size = Point::new(width + 2 * MARGIN, top - GAP + MARGIN);
    Film {
        drawn,
        ..camera.develop(size, backdrop, Sliding::Always)
    }
}

pub fn name_of(script: &Script, value: &Value, ty: &Type) -> String {
    brief(&script.instance.printer().bare(value, ty), 24)
}

pub fn chip_width(labels: &[String]) -> i32 {
    let widest = labels.iter().map(|it| text_width(it, CHIP_FONT)).max();
    (widest.unwrap_or(0) + 16).max(34)
}

/// A list or a map under its name, as columns side by side or as one row.
struct CollectionPanel {
    variable: usize,
    kind: CollectionLook,
    /// Written under the columns.
    feet: Vec<String>,
    /// Everything that is ever on a chip, in order, and how each is written.
    things: Vec<Value>,
    labels: Vec<String>,
    chip: i32,
    /// Of one column, or of all the rows.
    height: i32,
    abreast: i32,
}

enum CollectionLook {
    /// A list, as tiles in reading order.
    Row,
    /// Lists, each standing on its first element.
    Stacks,
    /// A map to a few places. Each has its keys piled in it, the last lowest.
    Piles(Vec<Value>),
    /// A map to amounts, with the greatest that each is seen to hold.
    Gauges(Vec<i64>),
}

impl CollectionPanel {
    fn new(script: &Script, nearby: &Nearby, variable: usize) -> Option<Self> {
        let ty = &script.instance.program.variables[variable].ty;
        let values = || script.states.iter().map(|state| &state[variable]);
        let (start, longest) = (
            values().next()?,
            values().map(|it| it.elements().len()).max()?,
        );
        let kind = CollectionLook::of(script, nearby, variable, longest)?;
        let inner = || values().flat_map(|it| it.items().iter());
        let key_type = if let Type::Map(key, _) = ty {
            key
        } else {
            &Type::Int
        };
        let keys = || {
            (0..longest)
                .map(|it| name_of(script, &start.key_at(it), key_type))
                .collect()
        };
        let (things, thing_type, feet, tallest): (BTreeSet<Value>, _, Vec<String>, _) = match &kind
        {
            CollectionLook::Row => (
                inner().collect(),
                ty.item(),
                Vec::new(),
                longest.div_ceil(TILES_ABREAST as u64),
            ),
            CollectionLook::Stacks => {
                let things = inner().flat_map(|it| it.elements().iter().collect::<Vec<_>>());
                (
                    things.collect(),
                    ty.item().item(),
                    keys(),
                    inner().map(|it| it.elements().len()).max()?,
                )
            }
            CollectionLook::Piles(places) => {
                let feet = places
                    .iter()
                    .map(|it| name_of(script, it, ty.item()))
                    .collect();
                (start.elements().iter().collect(), key_type, feet, longest)
            }
            CollectionLook::Gauges(_) => (BTreeSet::new(), ty.item(), keys(), 0),
        };
        let labels: Vec<_> = things
            .iter()
            .map(|it| name_of(script, it, thing_type))
            .collect();
        let (chip, height) = match kind {
            CollectionLook::Gauges(_) => (48, GAUGE_HEIGHT),
            CollectionLook::Piles(_) if *key_type == Type::Int => (
                chip_width(&labels) + 12 * longest as i32,
                tallest as i32 * PITCH,
            ),
            _ => (chip_width(&labels), tallest as i32 * PITCH),
        };
        (tallest <= MOST_IN_A_COLUMN).then(|| Self {
            variable,
            abreast: if feet.is_empty() {
                TILES_ABREAST.min(longest as i32)
            } else {
                feet.len() as i32
            },
            kind,
            feet,
            things: things.into_iter().collect(),
            labels,
            chip,
            height: height + 8,
        })
    }

    fn pitch(&self) -> i32 {
        self.chip + if self.feet.is_empty() { 4 } else { 12 + GAP }
    }

    fn middle_of_column(&self, column: i32) -> i32 {
        column * self.pitch() + self.chip / 2 + 6
    }

    fn in_column(&self, column: i32, level: i32) -> Point {
        Point::new(
            self.middle_of_column(column),
            HEADING + self.height - 4 - PITCH / 2 - level * PITCH,
        )
    }

    fn chip(&self, thing: &Value) -> Sprite {
        let place = self
            .things
            .binary_search(thing)
            .expect("every state was looked at");
        let colour: Colour = (self.things.len() <= 12).then_some(place);
        // Numbered things in a pile grow with their numbers.
        let narrower = match (&self.kind, thing) {
            (CollectionLook::Piles(_), Value::Int(_)) => {
                12 * (self.things.len() - 1 - place) as i32
            }
            _ => 0,
        };
        sprites::chip(&self.labels[place], self.chip - narrower, colour)
    }
}

impl CollectionLook {
    fn of(script: &Script, nearby: &Nearby, variable: usize, longest: u64) -> Option<Self> {
        let is_small = |ty: &Type| !matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(..));
        let ty = &script.instance.program.variables[variable].ty;
        let places = match &script.instance.domains[variable] {
            Some(Domain::Map { value, .. }) => {
                value.members().filter(|it| it.len() <= MOST_COLUMNS / 2)
            }
            _ => None,
        };
        let items = || {
            script
                .states
                .iter()
                .flat_map(|it| it[variable].items().iter())
        };
        match (ty, ty.item()) {
            _ if longest == 0 => None,
            (Type::List(_), item) if is_small(item) => {
                (longest <= MOST_IN_A_ROW).then_some(Self::Row)
            }
            (Type::Map(..), _)
                if places
                    .as_ref()
                    .is_some_and(|it| !it.contains(&Value::Int(0))) =>
            {
                Some(Self::Piles(places?.iter().collect()))
            }
            _ if longest > MOST_COLUMNS => None,
            (Type::List(_) | Type::Map(..), Type::List(item)) if is_small(item) => {
                Some(Self::Stacks)
            }
            (Type::Map(..), Type::Int) if items().all(|it| it.int() >= 0) => {
                let states = || script.states.iter().chain(&nearby.states);
                let most = |key| states().map(|it| it[variable].items().nth(key).int()).max();
                (0..longest)
                    .map(most)
                    .collect::<Option<_>>()
                    .map(Self::Gauges)
            }
            _ => None,
        }
    }
}

impl Panel for CollectionPanel {
    fn size(&self) -> Point {
        let feet = if self.feet.is_empty() { 0 } else { HEADING };
        let width = self.middle_of_column(self.abreast - 1) + self.chip / 2 + 6;
        Point::new(width.max(120), HEADING + self.height + feet)
    }

    fn backdrop(&self, script: &Script) -> String {
        let name = &script.instance.program.variables[self.variable].name;
        let size = fitting_size(name, 12, self.size().x);
        let mut markup = text("note start", Point::new(2, HEADING / 2 - 2), size, name);
        if self.feet.is_empty() {
            markup += &rect(
                "floor",
                Point::new(0, HEADING),
                self.size().x,
                self.height,
                10,
            );
        }
        for (column, foot) in (0..).zip(&self.feet) {
            let (x, width) = (self.middle_of_column(column), self.chip + 12);
            let height = match &self.kind {
                CollectionLook::Gauges(most) => gauge_height(most[column as usize], most) + 12,
                _ => self.height,
            };
            let corner = Point::new(x - width / 2, HEADING + self.height - height);
            markup += &rect("floor", corner, width, height, 10);
            let at = Point::new(x, HEADING + self.height + HEADING / 2 + 1);
            markup += &text("note", at, fitting_size(foot, 12, width), foot);
        }
        markup
    }

    fn place(&self, _: &Script, state: &[Value], placed: &mut PlacedSprites) {
        let value = &state[self.variable];
        let items = (0..).zip(value.items().iter());
        match &self.kind {
            CollectionLook::Row => placed.extend(items.map(|(place, item): (i32, _)| {
                let y = HEADING + 4 + PITCH / 2 + place / self.abreast * PITCH;
                (
                    self.chip(&item),
                    Point::new(self.middle_of_column(place % self.abreast), y),
                )
            })),
            CollectionLook::Stacks => {
                for (column, stack) in items {
                    let levels = (0..).zip(stack.elements().iter());
                    placed.extend(
                        levels.map(|(level, it)| (self.chip(&it), self.in_column(column, level))),
                    );
                }
            }
            CollectionLook::Piles(places) => {
                for (column, place) in (0..).zip(places) {
                    let entries = value
                        .elements()
                        .iter()
                        .rev()
                        .zip(value.items().iter().rev());
                    let levels = (0..).zip(entries.filter(|(_, item)| item == place));
                    placed.extend(
                        levels.map(|(level, (key, _))| {
                            (self.chip(&key), self.in_column(column, level))
                        }),
                    );
                }
            }
            CollectionLook::Gauges(most) => placed.extend(items.map(|(column, amount)| {
                let height = gauge_height(amount.int(), most);
                let foot = Point::new(self.middle_of_column(column), HEADING + self.height - 6);
                (
                    sprites::level(&amount.int().to_string(), self.chip, height),
                    foot,
                )
            })),
        }
    }
}

/// All the gauges of a panel have one scale.
fn gauge_height(amount: i64, most: &[i64]) -> i32 {
    let scale = most.iter().copied().fold(1, i64::max);
    (amount as f64 / scale as f64 * f64::from(GAUGE_HEIGHT - 4)) as i32
}
