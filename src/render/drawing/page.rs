//! The frame of a web page that needs nothing but itself.

use serde::Serialize;

use super::film::{Film, Track};
use super::markup::{Point, SCENE_STYLE, SIGNATURE, escape, prose};
use crate::render::json;

const PAGE_STYLE: &str = concat!(
    include_str!("assets/theme.css"),
    include_str!("assets/page.css")
);
const SCENE_SCRIPT: &str = include_str!("assets/scene.js");

/// Whatever a page holds, the browser is to fetch nothing for it.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub struct Page<'a> {
    pub title: &'a str,
    /// Plain text, a sentence to a line.
    pub summary: &'a str,
    /// These two are HTML.
    pub briefing: &'a str,
    pub body: &'a str,
    pub script: &'static str,
}

/// A film as `scene.js` reads it.
#[derive(Serialize)]
pub struct Reel<'a> {
    sprites: Vec<&'a str>,
    /// Each is its sprite, whether that is on top, its end or -1, and a frame, x and y for each stop.
    tracks: Vec<Vec<i64>>,
    route: Vec<[i32; 2]>,
}

impl Page<'_> {
    /// The script finds `data` as JSON in the element `#data`.
    pub fn write(&self, data: &impl Serialize) -> String {
        let (briefing, body) = (self.briefing, self.body);
        let (_import, script) =
            (self.script.split_once('\n')).expect("a script begins by importing the scene's");
        let title = escape(self.title);
        let summary = prose(self.summary);
        // With no `<` in it, nothing in the data can end its element.
        let data = json::line(data).replace('<', "\\u003c");
        format!(
            r#"<!DOCTYPE html>
<!-- {SIGNATURE} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{SCENE_STYLE}{PAGE_STYLE}</style>
</head>
<body>
<header><h1>{title}</h1>{briefing}<p id="summary">{summary}</p></header>
{body}
<script type="application/json" id="data">{data}</script>
<script type="module">
{SCENE_SCRIPT}
{script}</script>
</body>
</html>
"#
        )
    }
}

impl Film {
    pub fn reel(&self) -> Reel<'_> {
        let track = |track: &Track| {
            let is_on_top = self.sprites[track.sprite].is_on_top;
            let head = [
                track.sprite as i64,
                is_on_top.into(),
                track.end.map_or(-1, |it| it as i64),
            ];
            let stops = (track.stops.iter())
                .flat_map(|&(frame, at)| [frame as i64, at.x.into(), at.y.into()]);
            head.into_iter().chain(stops).collect()
        };
        Reel {
            sprites: self.sprites.iter().map(|it| it.markup.as_str()).collect(),
            tracks: self.tracks.iter().map(track).collect(),
            route: self.route.iter().map(|it| [it.x, it.y]).collect(),
        }
    }

    /// The element in which `scene.js` shows it.
    pub fn screen(&self) -> String {
        if self.is_blank() {
            return String::new();
        }
        let (backdrop, overlay, width) = (&self.backdrop, &self.overlay, self.route_width());
        let layers = format!(
            r#"{backdrop}<polyline id="route" class="route" stroke-width="{width}"/><g id="low"/><g id="top"/>{overlay}"#
        );
        picture("scene", "The state", self.size, &layers)
    }

    /// A small picture of the last frame, unless the board shows where things must go.
    pub fn ending(&self, frame: usize) -> Option<String> {
        const MOST_BYTES: usize = 50_000;
        let is_wanted =
            !self.is_blank() && self.route.is_empty() && self.overlay.is_empty() && frame > 0;
        let still = is_wanted.then(|| self.backdrop.clone() + &self.still(frame, false));
        let still = picture(
            "ending",
            "The last state",
            self.size,
            &still.filter(|it| it.len() <= MOST_BYTES)?,
        );
        Some(format!(
            r#"<figure class="card">{still}<figcaption>The end</figcaption></figure>"#
        ))
    }
}

/// An SVG that fills its place, but is not blown up beyond reason.
pub fn picture(id: &str, description: &str, Point { x, y }: Point, content: &str) -> String {
    let most = (x * 5 / 2).max(240);
    format!(
        r#"<svg id="{id}" class="scene" role="img" aria-label="{description}" viewBox="0 0 {x} {y}" style="max-width:{most}px">{content}</svg>"#
    )
}
