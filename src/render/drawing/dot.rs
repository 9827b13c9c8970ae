//! A state graph in the language of Graphviz.

use super::markup::SIGNATURE;
use crate::lang::model::Instance;
use crate::render::clean;
use crate::render::words::number;
use crate::solve::{Network, NetworkNode};

/// In characters. Graphviz refuses a text of more than 16 KB.
const LONGEST_TEXT: usize = 2000;

pub fn dot(instance: &Instance, title: &str, network: &Network) -> String {
    let caption = match network.places.last().filter(|_| !network.is_whole) {
        Some(last) => format!(
            "{title}\nonly the states within {} moves",
            number(last.depth)
        ),
        None => title.into(),
    };
    let mut lines = vec![
        format!("// {SIGNATURE}"),
        "digraph states {".into(),
        format!(
            "  graph [label={}, labelloc=t, rankdir=LR, fontname=\"sans-serif\"];",
            quoted(&caption)
        ),
        "  node [shape=box, style=rounded, fontname=\"sans-serif\"];".into(),
        "  edge [color=gray50, fontname=\"sans-serif\", fontsize=10];".into(),
    ];
    let places: Vec<_> = network.places.iter().enumerate().collect();
    for layer in places.chunk_by(|a, b| a.1.depth == b.1.depth) {
        lines.push("  { rank=same;".into());
        for (node, place) in layer {
            lines.push(format!(
                "    {node} [label={}{}];",
                quoted(&place.shown),
                style(place)
            ));
        }
        lines.push("  }".into());
    }
    for (node, place) in places {
        for link in &place.links {
            let label = match instance.program.has_costs() {
                true => quoted(&format!("{}\ncost {}", link.label, link.cost)),
                false => quoted(&link.label),
            };
            let bold = if link.is_optimal {
                ", color=\"#0072b2\", penwidth=2.5"
            } else {
                ""
            };
            // Only the moves that lead on to the next layer decide where the layers go.
            let is_onward = network.places[link.to].depth > place.depth;
            let loose = if is_onward { "" } else { ", constraint=false" };
            lines.push(format!(
                "  {node} -> {} [label={label}{bold}{loose}];",
                link.to
            ));
        }
    }
    lines.join("\n") + "\n}\n"
}

fn style(place: &NetworkNode) -> String {
    let styles = [
        (place.parent.is_none(), ", peripheries=2"),
        (place.is_optimal, ", color=\"#0072b2\", penwidth=2.5"),
        (
            place.is_goal,
            ", style=\"rounded,filled\", fillcolor=\"#f0e442\"",
        ),
        (
            place.is_dead_end,
            ", style=\"rounded,dashed\", fontcolor=gray40",
        ),
    ];
    styles
        .into_iter()
        .filter_map(|(holds, style)| holds.then_some(style))
        .collect()
}

/// Graphviz reads backslash codes and HTML's entities in a label.
fn quoted(text: &str) -> String {
    let mut kept: String = text.chars().take(LONGEST_TEXT).collect();
    if kept.len() < text.len() {
        kept.push('…');
    }
    let line =
        |line: &str| (clean(line).replace('\\', "\\\\").replace('"', "\\\"")).replace('&', "&amp;");
    format!(
        "\"{}\"",
        kept.lines().map(line).collect::<Vec<_>>().join("\\n")
    )
}
