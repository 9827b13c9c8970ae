//! A solution as a page that plays it.

use serde::Serialize;

use super::markup::{escape, escape_lines};
use super::page::{Page, Reel};
use super::{Animation, readout};
use crate::lang::model::Type;
use crate::render::clean;

const CONTROLS: &str = include_str!("assets/controls.html");
const SCRIPT: &str = include_str!("assets/player.js");

#[derive(Serialize)]
struct PlayerData<'a> {
    film: Reel<'a>,
    labels: Vec<String>,
    /// As texts, since a script's numbers have fewer than 64 bits.
    costs: Option<Vec<String>>,
    /// For each row of the table, each frame in which it changes, with its HTML from then on.
    rows: Vec<Vec<(usize, String)>>,
}

impl Animation<'_> {
    pub fn page(&self) -> String {
        let (names, rows): (Vec<_>, Vec<_>) = self.rows().into_iter().unzip();
        let row = |name: &&str| format!("<dt>{}</dt><dd></dd>", escape(name));
        let table = format!(
            r#"<dl id="variables">{}</dl>"#,
            names.iter().map(row).collect::<String>()
        );
        let (screen, hidden) = (
            self.film.screen(),
            if self.states.is_empty() {
                " hidden"
            } else {
                ""
            },
        );
        let last = self.states.len().saturating_sub(1);
        let ending = self
            .film
            .ending(last)
            .filter(|_| self.is_solved)
            .unwrap_or_default();
        let reasons = match self.reasons.trim() {
            "" => String::new(),
            reasons => format!(
                r#"<section class="card"><h2>Why</h2><pre id="reasons" tabindex="0">{}</pre></section>"#,
                escape_lines(reasons)
            ),
        };
        let still = if last == 0 { " still" } else { "" };
        let body = format!(
            r#"<main><div class="player{still}"{hidden}>
<section class="card stage"><div class="view">{screen}{table}</div>
{CONTROLS}</section>
<div class="side">{ending}<section class="card" id="moves" aria-label="Moves" tabindex="0"><div id="rows"></div></section></div>
</div>{reasons}</main>"#
        );
        let page = Page {
            title: self.title,
            summary: self.verdict,
            briefing: &self.briefing,
            body: &body,
            script: SCRIPT,
        };
        page.write(&PlayerData {
            film: self.film.reel(),
            labels: self.labels.iter().map(|it| clean(it)).collect(),
            costs: (self.costs.as_ref()).map(|costs| costs.iter().map(u64::to_string).collect()),
            rows,
        })
    }

    /// On a board, the variables that it does not show. Without one, all of them.
    fn rows(&self) -> Vec<(&str, Vec<(usize, String)>)> {
        let (instance, mut rows) = (self.instance, Vec::new());
        let has_board = instance.board.is_some();
        for (index, variable) in instance.program.variables.iter().enumerate() {
            // A cell is short, and its name is what the moves speak of.
            if has_board && self.film.drawn.contains(&index) && variable.ty != Type::Cell {
                continue;
            }
            let values: Vec<_> = self.states.iter().map(|state| &state[index]).collect();
            let write = |now, before| readout::value(now, before, &variable.ty, instance.printer());
            rows.push((variable.name.as_str(), changes(&values, write)));
        }
        if let Some(shown) = &self.shown {
            let texts: Vec<_> = shown.iter().collect();
            rows.push(("shown", changes(&texts, |now, _| escape_lines(now))));
        }
        rows
    }
}

fn changes<'a, T: PartialEq>(
    values: &[&'a T],
    write: impl Fn(&'a T, Option<&'a T>) -> String,
) -> Vec<(usize, String)> {
    let befores = std::iter::once(None).chain(values.iter().copied().map(Some));
    (values.iter().zip(befores).enumerate())
        .filter(|(_, (now, before))| Some(**now) != *before)
        .map(|(frame, (now, before))| (frame, write(now, before)))
        .collect()
}
