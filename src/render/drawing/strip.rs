//! A solution as one still picture, a frame for each step.

use super::Animation;
use super::markup::{Point, SCENE_STYLE, SIGNATURE, escape, fitting_size, group, text, text_width};
use crate::render::changes;
use crate::render::words::{brief, number};

const WIDTH: i32 = 960;
const MARGIN: i32 = 24;
const GUTTER: i32 = 20;
const CAPTION: i32 = 22;
const LINE: i32 = 16;
const MOST_LINES: usize = 8;
const MOST_FRAMES: usize = 200;
/// In the film's own units. A larger board gets fewer frames.
const MOST_AREA: i64 = 400_000_000;

/// How the frames are set out.
struct Grid {
    abreast: i32,
    /// Of one frame's picture.
    size: Point,
    /// One at which every caption fits.
    caption_size: i32,
}

impl Grid {
    /// A text and its size, each cut down until it is no wider than a frame.
    fn fit(&self, words: &str, size: i32) -> (String, i32) {
        let words = brief(words, (self.size.x / text_width("n", 8)) as usize);
        let size = fitting_size(&words, size, self.size.x + GUTTER / 2);
        (words, size)
    }
}

impl Animation<'_> {
    pub fn strip(&self) -> String {
        let (frames, grid) = self.frames_and_grid();
        let mut body = text(
            "strong start",
            Point::new(MARGIN, MARGIN + 8),
            fitting_size(self.title, 20, WIDTH - 2 * MARGIN),
            self.title,
        );
        let mut top = MARGIN + 34;
        let sampled = (frames.len() < self.states.len()).then(|| {
            format!(
                "These are {} of its {} states.",
                frames.len(),
                number(self.states.len())
            )
        });
        for line in self.verdict.lines().chain(sampled.as_deref()) {
            body += &text(
                "note start",
                Point::new(MARGIN, top),
                13,
                &line.replace('`', ""),
            );
            top += LINE + 2;
        }
        for band in frames.chunks(grid.abreast as usize) {
            let mut lines = 0;
            for (column, &frame) in (0..).zip(band) {
                let notes = self.notes(frame, sampled.is_some());
                lines = lines.max(notes.len() as i32);
                let corner = Point::new(MARGIN + column * (grid.size.x + GUTTER), top);
                body += &format!(
                    "\n{}",
                    group("frame", corner, &self.frame(frame, &notes, &grid))
                );
            }
            top += CAPTION + grid.size.y + lines * LINE + GUTTER / 2;
        }
        let (height, title, backdrop) = (top + MARGIN / 2, escape(self.title), &self.film.backdrop);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="scene" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" role="img">
<!-- {SIGNATURE} -->
<title>{title}</title>
<style>
{SCENE_STYLE}</style>
<defs><g id="backdrop">{backdrop}</g></defs>
<rect class="paper" width="{WIDTH}" height="{height}" rx="8"/>
{body}
</svg>
"#
        )
    }

    /// Of a long solution, frames at even distances from the first to the last.
    fn frames_and_grid(&self) -> (Vec<usize>, Grid) {
        let (natural, total) = (self.film.size, self.states.len());
        let area = (i64::from(natural.x) * i64::from(natural.y)).max(1);
        let count = total
            .min(MOST_FRAMES)
            .min((MOST_AREA / area).max(2) as usize);
        let frames: Vec<usize> = (0..count)
            .map(|it| it * (total - 1) / (count - 1).max(1))
            .collect();
        let wanted = if self.film.is_blank() {
            210
        } else {
            (natural.x * 3 / 5).max(110)
        };
        let room = WIDTH - 2 * MARGIN + GUTTER;
        let abreast = (room / (wanted + GUTTER)).max(1);
        let x = room / abreast - GUTTER;
        let y = (i64::from(natural.y) * i64::from(x.min(natural.x)) / i64::from(natural.x.max(1)))
            as i32;
        let mut grid = Grid {
            abreast,
            size: Point::new(x, y),
            caption_size: 13,
        };
        for &frame in &frames {
            grid.caption_size = grid.fit(&self.caption(frame), grid.caption_size).1;
        }
        (frames, grid)
    }

    fn caption(&self, frame: usize) -> String {
        let mut caption = match frame.checked_sub(1) {
            None => "start".into(),
            Some(step) => format!("{frame}. {}", self.labels[step]),
        };
        if let Some((costs, step)) = self.costs.as_ref().zip(frame.checked_sub(1)) {
            caption += &format!(", cost {}", costs[step]);
        }
        caption
    }

    fn frame(&self, frame: usize, notes: &[String], grid: &Grid) -> String {
        let line = |class, y, size, words: &str| {
            let (words, size) = grid.fit(words, size);
            text(class, Point::new(2, y), size, &words)
        };
        let mut markup = line(
            "strong start",
            CAPTION / 2,
            grid.caption_size,
            &self.caption(frame),
        );
        if !self.film.is_blank() {
            let (
                Point { x, y },
                Point {
                    x: width,
                    y: height,
                },
            ) = (self.film.size, grid.size);
            let (width, still) = (width.min(x), self.film.still(frame, frame > 0));
            markup += &format!(
                r##"<svg y="{CAPTION}" width="{width}" height="{height}" viewBox="0 0 {x} {y}"><use href="#backdrop"/>{still}</svg>"##
            );
        }
        for (number, note) in (0..).zip(notes) {
            markup += &line(
                "note start",
                CAPTION + grid.size.y + LINE / 2 + number * LINE,
                12,
                note,
            );
        }
        markup
    }

    /// What the picture does not show: its changes or, where frames are left out, all of it.
    fn notes(&self, frame: usize, is_sampled: bool) -> Vec<String> {
        let is_unseen = |variable| !self.film.drawn.contains(&variable);
        let state = &self.states[frame];
        let mut notes = match (&self.shown, frame.checked_sub(1).filter(|_| !is_sampled)) {
            (Some(shown), _) if self.film.is_blank() => {
                shown[frame].lines().map(String::from).collect()
            }
            (_, Some(before)) if !self.film.is_blank() => {
                changes::between(self.instance, [&self.states[before], state], is_unseen)
            }
            _ => changes::whole(self.instance, state, is_unseen),
        };
        if notes.len() > MOST_LINES {
            notes.splice(MOST_LINES - 1.., ["…".into()]);
        }
        notes
    }
}
