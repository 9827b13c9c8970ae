//! A small space as a graph, with a column for each layer.

use std::collections::BTreeMap;

use super::markup::{Point, circle, escape, path, text};
use crate::render::words::brief;
use crate::solve::{Network, NetworkNode};

const MARGIN: i32 = 26;
const TOP: i32 = 44;
/// The radius within which a click chooses a state.
const REACH: i32 = 14;
/// In pixels: what a state measures at least where it is touched.
const FINGER: i32 = 32;

pub const LEGEND: [(&str, &str); 5] = [
    ("start", "a start"),
    ("goal", "a goal"),
    ("optimal", "on an optimal path"),
    ("dead", "a dead end"),
    ("plain", "any other state"),
];

struct GraphLayout {
    size: Point,
    /// Between layers, and between the states of one.
    pitch: i32,
    spacing: i32,
    points: Vec<Point>,
}

pub fn graph(network: &Network) -> String {
    let layout = GraphLayout::new(network);
    let mut markup = String::from(
        r#"<defs><marker id="head" viewBox="0 -4 8 8" refX="17" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path class="head" d="M0-3.5L8 0L0 3.5z"/></marker></defs>"#,
    );
    let depth = network.places.last().map_or(0, |it| it.depth as i32);
    for layer in (0..=depth).step_by(if layout.pitch < 30 { 5 } else { 1 }) {
        markup += &text(
            "note",
            Point::new(MARGIN + layer * layout.pitch, 12),
            12,
            &layer.to_string(),
        );
    }
    markup += &edges(network, &layout);
    for (number, (place, Point { x, y })) in network.places.iter().zip(&layout.points).enumerate() {
        let kinds = kinds(place);
        let (class, shape) = (kinds.join(" "), shape(&kinds));
        let tip = escape(&brief(&place.shown, 200));
        markup += &format!(
            r#"<g class="node {class}" data-node="{number}" role="button" tabindex="-1" transform="translate({x} {y})">{shape}<title>{tip}</title></g>"#
        );
    }
    let Point { x, y } = layout.size;
    let (least, most, touched) = (
        x * 3 / 4,
        x * 5 / 4,
        x * FINGER / layout.spacing.min(2 * REACH),
    );
    format!(
        r#"<svg id="graph" class="scene" role="group" aria-label="The states and the moves between them" viewBox="0 0 {x} {y}" style="--least:{least}px;--touched:{touched}px;max-width:{most}px">{markup}</svg>"#
    )
}

pub fn kinds(place: &NetworkNode) -> Vec<&'static str> {
    let holds = [
        place.parent.is_none(),
        place.is_goal,
        place.is_optimal,
        place.is_dead_end,
    ];
    (LEGEND.iter().zip(holds))
        .filter_map(|((kind, _), holds)| holds.then_some(*kind))
        .collect()
}

/// The kinds differ in shape, and not in colour alone.
pub fn shape(kinds: &[&str]) -> String {
    let is = |kind| kinds.contains(&kind);
    let body = match () {
        () if is("goal") => path(
            "body",
            "M0-11l3.2 6.6 7.3 1-5.3 5.1 1.3 7.2L0 5.5l-6.5 3.4 1.3-7.2-5.3-5.1 7.3-1z",
        ),
        () if is("dead") => path("body", "M-6-3l3-3 3 3 3-3 3 3-3 3 3 3-3 3-3-3-3 3-3-3 3-3z"),
        () => circle("body", Point::ORIGIN, if is("optimal") { 7 } else { 5 }),
    };
    let ring = is("start").then(|| circle("ring", Point::ORIGIN, 12));
    circle("reach", Point::ORIGIN, REACH) + &body + &ring.unwrap_or_default()
}

/// One line for each pair of states, with an arrowhead if it cannot be gone back along.
fn edges(network: &Network, layout: &GraphLayout) -> String {
    let mut pairs = BTreeMap::<(usize, usize), bool>::new();
    for (from, place) in network.places.iter().enumerate() {
        for link in place.links.iter().filter(|link| link.to != from) {
            *pairs.entry((from, link.to)).or_default() |= link.is_optimal;
        }
    }
    let mut layers = [String::new(), String::new()];
    for (&(from, to), &is_optimal) in &pairs {
        let back = pairs.get(&(to, from));
        if back.is_some_and(|&is_back_optimal| (is_back_optimal, from) > (is_optimal, to)) {
            continue;
        }
        let (a, b) = (layout.points[from], layout.points[to]);
        // A line within a layer, or over several, bows so as to miss the states on its way.
        let bow = match (a.x - b.x).abs() / layout.pitch {
            0 => Point::new(((a.y - b.y).abs() / 3 + 10).min(layout.pitch * 2 / 3), 0),
            1 => Point::ORIGIN,
            _ => Point::new(0, -((a.x - b.x).abs() / 5).min(40)),
        };
        let (x, y) = ((a.x + b.x) / 2 + bow.x, (a.y + b.y) / 2 + bow.y);
        let class = [
            "edge",
            if is_optimal { " optimal" } else { "" },
            if back.is_none() { " one-way" } else { "" },
            &format!(" of-{from} of-{to}"),
        ];
        layers[usize::from(is_optimal)] += &path(
            &class.concat(),
            &format!("M{} {}Q{x} {y} {} {}", a.x, a.y, b.x, b.y),
        );
    }
    layers.concat()
}

impl GraphLayout {
    fn new(network: &Network) -> Self {
        let layers: Vec<&[NetworkNode]> =
            network.places.chunk_by(|a, b| a.depth == b.depth).collect();
        let widest = layers.iter().map(|it| it.len() as i32).max().unwrap_or(1);
        let gaps = layers.len().saturating_sub(1) as i32;
        let pitch = (660 / gaps.max(1)).clamp(28, 130);
        let spacing = (420 / widest).clamp(16, 56);
        let mut points = Vec::new();
        for (depth, layer) in (0..).zip(&layers) {
            let top = TOP + (widest - layer.len() as i32) * spacing / 2;
            points.extend(
                (0..layer.len() as i32)
                    .map(|it| Point::new(MARGIN + depth * pitch, top + it * spacing)),
            );
        }
        Self {
            size: Point::new(
                2 * MARGIN + gaps * pitch + pitch / 4,
                TOP + (widest - 1) * spacing + MARGIN,
            ),
            pitch,
            spacing,
            points,
        }
    }
}
