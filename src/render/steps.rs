//! A trail step by step: as a route on its board, as a strip of boards, or as a table.

use super::look::{Align, Ink, clean, flush_left, indented, table, width};
use super::painter::Painter;
use super::picture::Picture;
use super::route::draw_route;
use super::{Reporter, changes};
use crate::lang::model::Cell;
use crate::solve::{Mistake, Trail};

/// A board that is drawn once may be large. One that is drawn at every step may not.
const MOST_SQUARES_OF_A_ROUTE: u64 = 300 * 300;
pub(super) const MOST_SQUARES_OF_A_FRAME: u64 = 50 * 50;
const MOST_SQUARES_OF_A_STRIP: u64 = 1_000_000;

const MARGIN: usize = 2;
const GUTTER: usize = 4;

impl Reporter<'_> {
    pub fn steps(&self, trail: &Trail) -> Result<String, Mistake> {
        if let Some(route) = self.route(trail)? {
            return Ok(format!("{route}\n{}", self.step_table(trail)?));
        }
        let frames = trail.moves.len() as u64 + 1;
        let most_squares = MOST_SQUARES_OF_A_FRAME.min(MOST_SQUARES_OF_A_STRIP / frames);
        match Painter::new(self.instance, &trail.start, most_squares) {
            Some(painter) => self.strip(trail, painter),
            None => self.step_table(trail),
        }
    }

    fn route(&self, trail: &Trail) -> Result<Option<String>, Mistake> {
        let painter = Painter::new(self.instance, &trail.start, MOST_SQUARES_OF_A_ROUTE);
        let Some((walker, mut painter)) = painter.and_then(|it| Some((it.lone_walker()?, it)))
        else {
            return Ok(None);
        };
        let start = Trail::new(trail.start.clone());
        let mut picture = start
            .map_states(self.instance, |it| painter.paint(it))?
            .remove(0);
        let route: Vec<Cell> = trail
            .states(self.instance)
            .map(|it| it[walker].cell())
            .collect();
        Ok(draw_route(&mut picture, &route).then(|| self.picture(&picture)))
    }

    pub(super) fn picture(&self, picture: &Picture) -> String {
        indented(MARGIN, picture.lines(picture.widest_square(), self.look))
    }

    fn step_table(&self, trail: &Trail) -> Result<String, Mistake> {
        let states = match self.instance.program.show {
            Some(_) => trail.shown(self.instance)?,
            None => (self.changes(trail, |_| true).iter())
                .map(|it| it.join(", "))
                .collect(),
        };
        let mut rows = Vec::new();
        for ([number, label, cost], state) in self.captions(trail)?.into_iter().zip(states) {
            let mut lines = state.lines().map(clean);
            rows.push([number, label, cost, lines.next().unwrap_or_default()]);
            rows.extend(lines.map(|line| [String::new(), String::new(), String::new(), line]));
        }
        let aligns = [Align::Right, Align::Left, Align::Left, Align::Left];
        Ok(indented(MARGIN, table(aligns, &rows)))
    }

    /// Boards side by side, each under its move and over the changes that it does not show.
    fn strip(&self, trail: &Trail, mut painter: Painter) -> Result<String, Mistake> {
        let pictures = trail.map_states(self.instance, |state| painter.paint(state))?;
        let square = pictures
            .iter()
            .map(Picture::widest_square)
            .max()
            .unwrap_or(1);
        let unseen = self.changes(trail, |variable| !painter.draws(variable));
        let frame = |(index, (caption, unseen)): (usize, ([String; 3], Vec<String>))| {
            let parts: Vec<String> = caption.into_iter().filter(|it| width(it) > 0).collect();
            let picture = pictures[index].marking_changes_from(&pictures[index.saturating_sub(1)]);
            [
                vec![parts.join(" ")],
                picture.lines(square, self.look),
                unseen,
            ]
            .concat()
        };
        let captioned = self.captions(trail)?.into_iter().zip(unseen).enumerate();
        let frames: Vec<Vec<String>> = captioned.map(frame).collect();
        Ok(self.side_by_side(&frames) + &self.legend(&painter))
    }

    fn side_by_side(&self, frames: &[Vec<String>]) -> String {
        let pitch = GUTTER
            + frames
                .iter()
                .flatten()
                .map(|line| width(line))
                .max()
                .unwrap_or(0);
        let abreast = ((self.look.columns + GUTTER).saturating_sub(MARGIN) / pitch).max(1);
        let band = |frames: &[Vec<String>]| {
            let height = frames.iter().map(Vec::len).max().unwrap_or(0);
            let line = |row: usize| -> String {
                let part =
                    |frame: &Vec<String>| flush_left(frame.get(row).map_or("", |it| it), pitch);
                frames.iter().map(part).collect()
            };
            indented(MARGIN, (0..height).map(line))
        };
        frames
            .chunks(abreast)
            .map(band)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn legend(&self, painter: &Painter) -> String {
        let entries: Vec<String> = (painter.legend())
            .map(|(mark, name)| format!("{mark} {}", clean(name)))
            .collect();
        match entries.as_slice() {
            [] => String::new(),
            _ => indented(
                MARGIN,
                ["", &self.look.paint(Ink::Faint, entries.join("   "))],
            ),
        }
    }

    /// The number, label and cost of the start and of each step.
    fn captions(&self, trail: &Trail) -> Result<Vec<[String; 3]>, Mistake> {
        let (look, has_costs) = (self.look, self.instance.program.has_costs());
        let mut captions = vec![[
            String::new(),
            look.paint(Ink::Faint, "start"),
            String::new(),
        ]];
        for (number, label) in (1..).zip(trail.labels(self.instance)?) {
            let number = look.paint(Ink::Faint, format!("{number}."));
            captions.push([
                number,
                look.paint(Ink::Accent, clean(&label)),
                String::new(),
            ]);
        }
        if has_costs {
            for ([.., cost], step) in captions[1..].iter_mut().zip(trail.steps(self.instance)) {
                *cost = look.paint(Ink::Faint, format!("cost {}", step.cost));
            }
        }
        Ok(captions)
    }

    /// The chosen variables at the start, and then what each step does to them.
    fn changes(&self, trail: &Trail, chosen: impl Fn(usize) -> bool) -> Vec<Vec<String>> {
        let mut all = vec![changes::whole(self.instance, &trail.start, &chosen)];
        let mut before = trail.start.clone();
        for step in trail.steps(self.instance) {
            all.push(changes::between(
                self.instance,
                [&before, &step.state],
                &chosen,
            ));
            before = step.state;
        }
        all
    }
}
