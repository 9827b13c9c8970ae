//! A state space as a page: its layers, its spread over the board, and its graph.

use serde::Serialize;

use super::Script;
use super::chart::chart;
use super::film::Film;
use super::heat::heat_map;
use super::markup::prose;
use super::network::{LEGEND, graph, kinds, shape};
use super::page::{Page, Reel};
use crate::lang::model::{Instance, State};
use crate::render::theme::{clean, clean_lines};
use crate::render::words::{brief, counted, number};
use crate::solve::{Exploration, Network, NetworkNode, RuntimeError};

pub const MOST_STATES_DRAWN: u64 = 1_000;
const MOST_MOVES_DRAWN: usize = 10_000;
/// Of a larger space, for the heat map of a board on which nothing walks.
pub const MOST_STATES_SAMPLED: u64 = 30_000;

const SCRIPT: &str = include_str!("assets/space.js");

/// What is known of a space.
pub struct SpaceSummary<'a> {
    pub instance: &'a Instance,
    pub title: &'a str,
    pub summary: &'a str,
    /// HTML.
    pub briefing: String,
    pub exploration: &'a Exploration,
    /// All the states that were explored, or only the first layers of them.
    pub network: Option<&'a Network>,
}

#[derive(Serialize)]
struct SpaceData<'a> {
    film: Reel<'a>,
    nodes: Vec<DrawnNode>,
}

#[derive(Serialize)]
struct DrawnNode {
    shown: String,
    about: String,
    depth: usize,
    /// Each move's label, where it leads, and whether it is on an optimal path.
    moves: Vec<(String, usize, bool)>,
}

impl SpaceSummary<'_> {
    pub fn page(&self) -> Result<String, RuntimeError> {
        let (exploration, network) = (self.exploration, self.drawn_network());
        let mut body = String::from(r#"<main class="space">"#);
        if !exploration.layers.is_empty() {
            let chart = chart(&exploration.layers);
            body += &format!(
                r#"<section class="card"><h2>States at each distance</h2>{chart}</section>"#
            );
            body.extend(heat_map(self.instance, exploration, self.network));
        }
        let film = network
            .map(|it| self.film(it))
            .transpose()?
            .unwrap_or_default();
        body += &match (network, self.why_no_graph()) {
            (Some(network), _) => graph_section(network, &film),
            (_, Some(why)) => format!(
                r#"<section class="card wide"><h2>The state graph</h2><p id="no-graph">{}</p></section>"#,
                prose(&why)
            ),
            _ => String::new(),
        };
        let page = Page {
            title: self.title,
            summary: self.summary,
            briefing: &self.briefing,
            body: &(body + "</main>"),
            script: SCRIPT,
        };
        let places = network.iter().flat_map(|it| &it.places);
        Ok(page.write(&SpaceData {
            film: film.reel(),
            nodes: places.map(|it| self.node(it)).collect(),
        }))
    }

    pub fn why_no_graph(&self) -> Option<String> {
        let states = self.exploration.states();
        let advice =
            "`--max-moves` draws the first layers, and `--dot` writes a larger graph for Graphviz.";
        Some(match self.network {
            _ if states == 0 || self.drawn_network().is_some() => return None,
            _ if states > MOST_STATES_DRAWN => format!(
                "The graph is too large to draw: it has {}, and the limit is {}. {advice}",
                counted(states, "state"),
                number(MOST_STATES_DRAWN)
            ),
            Some(_) => format!(
                "The graph is too large to draw: it has more than {} moves. {advice}",
                number(MOST_MOVES_DRAWN)
            ),
            None => "A limit came before the graph could be drawn.".into(),
        })
    }

    fn drawn_network(&self) -> Option<&Network> {
        let moves = |network: &Network| {
            network
                .places
                .iter()
                .map(|it| it.links.len())
                .sum::<usize>()
        };
        let is_small = (1..=MOST_STATES_DRAWN).contains(&self.exploration.states());
        self.network
            .filter(|it| is_small && moves(it) <= MOST_MOVES_DRAWN)
    }

    fn film(&self, network: &Network) -> Result<Film, RuntimeError> {
        let states: Vec<State> = network.places.iter().map(|it| it.state.clone()).collect();
        let script = Script {
            instance: self.instance,
            states: &states,
            before: &|frame| network.places[frame].parent,
            named_cells: Vec::new(),
            kind: super::ScriptKind::Space,
        };
        script.film().map_err(|(frame, fault)| {
            let note = format!("in the state {}", brief(&network.places[frame].shown, 400));
            fault
                .to_diagnostic(self.instance.printer())
                .with_note(note)
                .into()
        })
    }

    fn node(&self, place: &NetworkNode) -> DrawnNode {
        let mut about = match place.depth {
            0 => "A start.".into(),
            depth => format!("{} from the start.", counted(depth, "move")),
        };
        about += &match place.remaining {
            _ if place.is_goal => " A goal.".into(),
            _ if place.is_dead_end => " A dead end.".into(),
            Some((cost, moves)) if self.instance.program.has_costs() => {
                format!(
                    " A goal costs {} more, in {}.",
                    number(cost),
                    counted(moves, "move")
                )
            }
            Some((_, moves)) => format!(" {} from a goal.", counted(moves, "move")),
            None => String::new(),
        };
        let moves = place
            .links
            .iter()
            .map(|it| (clean(&brief(&it.label, 80)), it.to, it.is_optimal));
        DrawnNode {
            shown: clean_lines(&place.shown),
            about,
            depth: place.depth,
            moves: moves.collect(),
        }
    }
}

fn graph_section(network: &Network, film: &Film) -> String {
    let is_present = |kind: &str| {
        let has =
            |place| kinds(place).contains(&kind) || kind == "plain" && kinds(place).is_empty();
        network.places.iter().any(has)
    };
    let entry = |(kind, meaning): &(&str, &str)| {
        let shape = shape(&[kind]);
        format!(
            r#"<li><svg class="scene" viewBox="-14 -14 28 28"><g class="node {kind}">{shape}</g></svg>{meaning}</li>"#
        )
    };
    let legend: String = LEGEND
        .iter()
        .filter(|(kind, _)| is_present(kind))
        .map(entry)
        .collect();
    let partial = match network.is_whole {
        true => "",
        false => " This is only part of the space, so dead ends and optimal paths are not known.",
    };
    let (graph, screen) = (graph(network), film.screen());
    format!(
        r#"<section class="card wide"><h2>The state graph</h2>
<p>A column for each distance from the start. An arrow is a move that cannot be taken straight back. Choose a state to see it, with a click or the arrow keys.{partial}</p>
<ul class="legend">{legend}</ul>
<p id="more" hidden>The graph goes on: scroll it to see the rest.</p>
<div class="explorer"><div class="scroller" id="window">{graph}</div>
<aside>{screen}<pre id="shown"></pre><p id="about" aria-live="polite"></p><div id="exits"></div></aside></div></section>"#
    )
}
