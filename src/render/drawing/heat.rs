//! How a search spreads over the board, as a colour for each square's distance.

use std::collections::BTreeMap;

use super::board::{BoardView, MOST_SQUARES};
use super::floor::Floor;
use super::markup::{escape, fitting_size, text};
use super::page::picture;
use crate::lang::model::{Board, Cell, Instance, Type, Value};
use crate::render::painter::Painter;
use crate::render::words::{counted, number};
use crate::solve::{Exploration, Network};

/// Five stops of the viridis scale, by Nathaniel Smith and Stéfan van der Walt. It darkens evenly,
/// so it reads in grey and to the colour-blind.
const SCALE: [[u8; 3]; 5] = [
    [253, 231, 37],
    [94, 201, 98],
    [33, 145, 140],
    [59, 82, 139],
    [68, 1, 84],
];
const MOST_SQUARES_NUMBERED: usize = 40 * 40;
const MOST_SQUARES_COMPARED: usize = 2_000_000;

/// The cells at each distance, in ascending order.
type Rings = BTreeMap<u64, Vec<Cell>>;

/// Whether the heat map is of `distances`, which exploring must then gather.
pub fn has_distances(instance: &Instance) -> bool {
    let fits = |board: &Board| u64::from(board.rows) * u64::from(board.cols) <= MOST_SQUARES;
    instance.board.as_deref().is_some_and(fits)
        && instance
            .program
            .variables
            .iter()
            .any(|it| it.ty == Type::Cell)
}

/// A section of the page, if there is a board and something to show on it.
pub fn heat_map(
    instance: &Instance,
    exploration: &Exploration,
    sample: Option<&Network>,
) -> Option<String> {
    let starts = instance.starts.get(..1)?;
    let mut stage = BoardView::new(instance, starts).ok()??;
    let (rings, meaning) = match &exploration.distances {
        Some(distances) => {
            let walker = instance
                .program
                .variables
                .iter()
                .find(|it| it.ty == Type::Cell)?;
            let name = escape(&walker.name);
            let blank = match exploration.limit {
                Some(_) => " A blank one was not reached before the search stopped.",
                None => "",
            };
            (
                rings_of(distances),
                format!("The fewest moves that bring <code>{name}</code> to each square.{blank}"),
            )
        }
        None => first_changes(&mut stage.painter, sample?)?,
    };
    let farthest = *rings.keys().last()?;
    let (map, last) = (draw(&stage.floor, &rings, farthest), number(farthest));
    let stops = (0..5)
        .map(|stop| colour(f64::from(stop) / 4.0))
        .collect::<Vec<_>>()
        .join(",");
    Some(format!(
        r#"<section class="card"><h2>How the search spreads</h2><p>{meaning}</p>{map}
<div class="scale"><span>0</span><i style="background:linear-gradient(to right,{stops})"></i><span>{last}</span></div>
<div class="controls"><button id="spread">Play</button><input id="radius" type="range" min="0" max="{farthest}" value="{farthest}" aria-label="Moves from the start"><output id="within"></output></div></section>"#
    ))
}

fn rings_of(distances: &Value) -> Rings {
    let mut rings = Rings::new();
    for (cell, distance) in distances.elements().iter().zip(distances.items().iter()) {
        if let Ok(distance) = u64::try_from(distance.int()) {
            rings.entry(distance).or_default().push(cell.cell());
        }
    }
    rings
}

/// Where nothing walks, the search reaches a square when it first changes it.
fn first_changes(painter: &mut Painter, sample: &Network) -> Option<(Rings, String)> {
    let start = painter.paint(&sample.places.first()?.state).ok()?;
    let squares = start.board.squares().enumerate();
    let mut unchanged: Vec<_> = squares
        .filter(|(_, cell)| start.board.position(*cell).is_some())
        .collect();
    let (mut rings, mut places) = (Rings::new(), sample.places.iter().peekable());
    for place in places
        .by_ref()
        .take(MOST_SQUARES_COMPARED / start.squares.len().max(1))
    {
        let now = painter.paint(&place.state).ok()?;
        for (_, cell) in unchanged.extract_if(.., |(at, _)| {
            now.squares[*at].text != start.squares[*at].text
        }) {
            rings.entry(place.depth as u64).or_default().push(cell);
        }
        if unchanged.is_empty() {
            break;
        }
    }
    rings.values_mut().for_each(|cells| cells.sort());
    let mut meaning = String::from("The fewest moves after which each square can look different.");
    if !unchanged.is_empty() && (places.peek().is_some() || !sample.is_whole) {
        let finished = places
            .peek()
            .map_or(sample.places.last()?.depth, |it| it.depth.saturating_sub(1));
        meaning += &format!(
            " A blank one does not change within {}.",
            counted(finished, "move")
        );
    }
    Some((rings, meaning))
}

fn draw(floor: &Floor, rings: &Rings, farthest: u64) -> String {
    let mut markup = floor.tiles();
    for (&distance, cells) in rings {
        let share = distance as f64 / farthest.max(1) as f64;
        let (fill, outline) = (colour(share), floor.outline_of(cells.iter().copied()));
        markup += &format!(
            r#"<g class="ring" data-distance="{distance}"><path fill="{fill}" d="{outline}"/>"#
        );
        if floor.squares.len() <= MOST_SQUARES_NUMBERED {
            let (class, label) = (
                if share < 0.55 { "ink" } else { "chalk" },
                distance.to_string(),
            );
            let size = fitting_size(&label, 16, 32);
            markup.extend(
                cells
                    .iter()
                    .map(|&cell| text(class, floor.middle(cell), size, &label)),
            );
        }
        markup += "</g>";
    }
    markup += &[floor.seams(), floor.walls(), floor.coordinates()].concat();
    picture("heat", "Distances on the board", floor.size(), &markup)
}

fn colour(share: f64) -> String {
    let along = share * (SCALE.len() - 1) as f64;
    let stop = (along as usize).min(SCALE.len() - 2);
    let [red, green, blue] = std::array::from_fn(|part| {
        let [from, to] = [stop, stop + 1].map(|it| f64::from(SCALE[it][part]));
        (from + (to - from) * (along - stop as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}
