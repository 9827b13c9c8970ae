//! A path step by step: as a route on its board, as a strip of boards, or as a table.

use super::painter::Painter;
use super::picture::Picture;
use super::route::draw_route;
use super::theme::{Align, TextStyle, clean, flush_left, indented, table, width};
use super::{Reporter, changes};
use crate::lang::model::Cell;
use crate::solve::{ActionPath, RuntimeError};

/// A board that is drawn once may be large. One that is drawn at every step may not.
const MOST_SQUARES_OF_A_ROUTE: u64 = 300 * 300;
pub(super) const MOST_SQUARES_OF_A_FRAME: u64 = 50 * 50;
const MOST_SQUARES_OF_A_STRIP: u64 = 1_000_000;

const MARGIN: usize = 2;
const GUTTER: usize = 4;

impl Reporter<'_> {
    pub fn steps(&self, path: &ActionPath) -> Result<String, RuntimeError> {
        if let Some(route) = self.route(path)? {
            return Ok(format!("{route}\n{}", self.step_table(path)?));
        }
        let frames = path.moves.len() as u64 + 1;
        let most_squares = MOST_SQUARES_OF_A_FRAME.min(MOST_SQUARES_OF_A_STRIP / frames);
        match Painter::new(self.instance, &path.start, most_squares) {
            Some(painter) => self.strip(path, painter),
            None => self.step_table(path),
        }
    }

    fn route(&self, path: &ActionPath) -> Result<Option<String>, RuntimeError> {
        let painter = Painter::new(self.instance, &path.start, MOST_SQUARES_OF_A_ROUTE);
        let Some((walker, mut painter)) = painter.and_then(|it| Some((it.lone_walker()?, it)))
        else {
            return Ok(None);
        };
        let start = ActionPath::new(path.start.clone());
        let mut picture = start
            .map_states(self.instance, |it| painter.paint(it))?
            .remove(0);
        let route: Vec<Cell> = path
            .states(self.instance)
            .map(|it| it[walker].cell())
            .collect();
        Ok(draw_route(&mut picture, &route).then(|| self.picture(&picture)))
    }

    pub(super) fn picture(&self, picture: &Picture) -> String {
        indented(MARGIN, picture.lines(picture.widest_square(), self.theme))
    }

    fn step_table(&self, path: &ActionPath) -> Result<String, RuntimeError> {
        let states = match self.instance.program.show {
            Some(_) => path.shown(self.instance)?,
            None => (self.changes(path, |_| true).iter())
                .map(|it| it.join(", "))
                .collect(),
        };
        let mut rows = Vec::new();
        for ([number, label, cost], state) in self.captions(path)?.into_iter().zip(states) {
            let mut lines = state.lines().map(clean);
            rows.push([number, label, cost, lines.next().unwrap_or_default()]);
            rows.extend(lines.map(|line| [String::new(), String::new(), String::new(), line]));
        }
        let aligns = [Align::Right, Align::Left, Align::Left, Align::Left];
        Ok(indented(MARGIN, table(aligns, &rows)))
    }

    /// Boards side by side, each under its move and over the changes that it does not show.
    fn strip(&self, path: &ActionPath, mut painter: Painter) -> Result<String, RuntimeError> {
        let pictures = path.map_states(self.instance, |state| painter.paint(state))?;
        let square = pictures
            .iter()
            .map(Picture::widest_square)
            .max()
            .unwrap_or(1);
        let unseen = self.changes(path, |variable| !painter.draws(variable));
        let frame = |(index, (caption, unseen)): (usize, ([String; 3], Vec<String>))| {
            let parts: Vec<String> = caption.into_iter().filter(|it| width(it) > 0).collect();
            let picture = pictures[index].marking_changes_from(&pictures[index.saturating_sub(1)]);
            [
                vec![parts.join(" ")],
                picture.lines(square, self.theme),
                unseen,
            ]
            .concat()
        };
        let captioned = self.captions(path)?.into_iter().zip(unseen).enumerate();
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
        let abreast = ((self.theme.columns + GUTTER).saturating_sub(MARGIN) / pitch).max(1);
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
                ["", &self.theme.paint(TextStyle::Faint, entries.join("   "))],
            ),
        }
    }

    /// The number, label and cost of the start and of each step.
    fn captions(&self, path: &ActionPath) -> Result<Vec<[String; 3]>, RuntimeError> {
        let (theme, has_costs) = (self.theme, self.instance.program.has_costs());
        let mut captions = vec![[
            String::new(),
            theme.paint(TextStyle::Faint, "start"),
            String::new(),
        ]];
        for (number, label) in (1..).zip(path.labels(self.instance)?) {
            let number = theme.paint(TextStyle::Faint, format!("{number}."));
            captions.push([
                number,
                theme.paint(TextStyle::Accent, clean(&label)),
                String::new(),
            ]);
        }
        if has_costs {
            for ([.., cost], step) in captions[1..].iter_mut().zip(path.steps(self.instance)) {
                *cost = theme.paint(TextStyle::Faint, format!("cost {}", step.cost));
            }
        }
        Ok(captions)
    }

    /// The chosen variables at the start, and then what each step does to them.
    fn changes(&self, path: &ActionPath, chosen: impl Fn(usize) -> bool) -> Vec<Vec<String>> {
        let mut all = vec![changes::whole(self.instance, &path.start, &chosen)];
        let mut before = path.start.clone();
        for step in path.steps(self.instance) {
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
