//! States as pieces on their board.

use std::collections::BTreeMap;

use super::film::{Camera, Film, Item, Sliding, Sprite};
use super::floor::{Floor, FloorTile};
use super::looks::{Looks, SpriteRole};
use super::markup::{Point, circle, group};
use super::{Script, ScriptKind, goal, sprites};
use crate::lang::eval::Fault;
use crate::lang::model::{Instance, State, Type, Value, Variable};
use crate::render::painter::{Painter, PieceCell};
use crate::render::picture::Picture;

pub const MOST_SQUARES: u64 = 1200 * 1200;
/// Over all frames, where each square of each has to be looked at.
const MOST_SQUARES_PAINTED: u64 = 5_000_000;

const CHESSMEN: [(&str, &str); 6] = [
    ("king", "♚"),
    ("queen", "♛"),
    ("rook", "♜"),
    ("bishop", "♝"),
    ("knight", "♞"),
    // Without the second character this one is an emoji.
    ("pawn", "♟\u{fe0e}"),
];

/// A board with its looks worked out, for some states.
pub struct BoardView<'a> {
    pub floor: Floor<'a>,
    pub painter: Painter<'a>,
    /// Where a `draw` or a grid gives the looks of the squares.
    looks: Looks<'a>,
    roles: Vec<SpriteRole>,
}

/// Gives `None` if there is no board, nothing on it, or too much to draw.
pub fn film(script: &Script) -> Result<Option<Film>, (usize, Fault)> {
    let Some(stage) = BoardView::new(script.instance, script.states)? else {
        return Ok(None);
    };
    let (floor, mut camera) = (&stage.floor, Camera::default());
    let of_looks = stage.sprites_of_looks(&mut camera);
    let mut of_tokens = BTreeMap::new();
    for (frame, state) in script.states.iter().enumerate() {
        let mut items = stage.items_of_looks(frame, &of_looks);
        for PieceCell {
            variable,
            cell,
            text,
        } in stage.painter.tokens(state)
        {
            let colour = of_tokens.len();
            let sprite = (of_tokens.entry((variable, text))).or_insert_with_key(|(_, text)| {
                camera.number(stage.sprite_of_token(script.instance, variable, text, colour))
            });
            items.push((*sprite, floor.middle(cell)));
        }
        let named = frame
            .checked_sub(1)
            .and_then(|it| script.named_cells.get(it));
        camera.shoot(
            items,
            named
                .into_iter()
                .flatten()
                .map(|&it| floor.middle(it))
                .collect(),
            script.is_leap(frame),
        );
    }
    let mut film = camera.develop(floor.size(), floor.draw(), Sliding::IfConserved);
    film.is_board = true;
    let variables = 0..script.instance.program.variables.len();
    film.drawn = variables.filter(|&it| stage.painter.draws(it)).collect();
    if let Some(walker) = stage
        .painter
        .lone_walker()
        .filter(|_| script.kind == ScriptKind::Path)
    {
        let places = script
            .states
            .iter()
            .map(|it| floor.middle(it[walker].cell()));
        film.route = places.collect();
        film.backdrop += &stage.ends_of_route(&film, script.states, walker);
        film.enlarge_walker();
    }
    if let Some(last) = script
        .states
        .last()
        .filter(|_| script.kind != ScriptKind::Space)
    {
        let shape_of =
            |sprite| match &stage.roles[of_looks.iter().position(|&it| it == Some(sprite))?] {
                SpriteRole::Block(shape) => Some(&shape[..]),
                _ => None,
            };
        goal::mark(
            &mut film,
            floor,
            &goal::destinations(script.instance, last),
            shape_of,
        );
    }
    Ok(Some(film))
}

impl<'a> BoardView<'a> {
    pub fn new(instance: &'a Instance, states: &[State]) -> Result<Option<Self>, (usize, Fault)> {
        let Some(start) = states.first() else {
            return Ok(None);
        };
        let is_affordable = |painter: &Painter| {
            let squares = painter.ground().squares.len() as u64;
            !painter.has_changing_ground() || squares * states.len() as u64 <= MOST_SQUARES_PAINTED
        };
        let painter = (Painter::new(instance, start, MOST_SQUARES).filter(is_affordable))
            .or_else(|| Painter::without_draw(instance, start, MOST_SQUARES).filter(is_affordable));
        let Some(mut painter) = painter else {
            return Ok(None);
        };
        let mut floor = floor_of(painter.ground(), painter.has_numbers());
        let mut looks = Looks::new(floor.board);
        if painter.has_changing_ground() {
            for (frame, state) in states.iter().enumerate() {
                looks.add(
                    painter
                        .paint_ground(state)
                        .map_err(|fault| (frame, fault))?,
                );
            }
        }
        let roles = looks.roles(instance.program.draw.is_some());
        if painter.has_changing_ground() {
            lay_evidence(&mut floor, &looks, &roles);
            lay_covered_marks(&mut floor, &looks, &roles, &mut painter, instance, start);
        }
        Ok(Some(Self {
            floor,
            painter,
            looks,
            roles,
        }))
    }

    /// Blocks are coloured by their shapes, numbers not at all, and other pieces by their looks.
    fn sprites_of_looks(&self, camera: &mut Camera) -> Vec<Option<usize>> {
        let has_blocks = self
            .roles
            .iter()
            .any(|it| matches!(it, SpriteRole::Block(_)));
        let mut kinds = Vec::new();
        let sprite = |(text, role): (&String, &'_ SpriteRole)| {
            let mut colour = || {
                let kind = (role.clone(), (!has_blocks).then(|| text.clone()));
                kinds.iter().position(|it| *it == kind).unwrap_or_else(|| {
                    kinds.push(kind);
                    kinds.len() - 1
                })
            };
            Some(camera.number(match role {
                SpriteRole::Ground(_) => return None,
                SpriteRole::Block(shape) => sprites::block(text, shape, Some(colour())),
                SpriteRole::Piece if text.parse::<i64>().is_ok() => sprites::piece(text, None),
                SpriteRole::Piece => sprites::piece(text, Some(colour())),
            }))
        };
        self.looks
            .texts
            .iter()
            .zip(&self.roles)
            .map(sprite)
            .collect()
    }

    fn items_of_looks(&self, frame: usize, sprites: &[Option<usize>]) -> Vec<Item> {
        let (mut items, mut is_placed) = (Vec::new(), vec![false; sprites.len()]);
        for (place, &look) in (0..).zip(self.looks.frames.get(frame).into_iter().flatten()) {
            let look = look as usize;
            if let Some(sprite) = sprites[look].filter(|_| !is_placed[look]) {
                items.push((sprite, self.floor.middle(self.floor.board.nth(place))));
                is_placed[look] = matches!(self.roles[look], SpriteRole::Block(_));
            }
        }
        items
    }

    fn sprite_of_token(
        &self,
        instance: &Instance,
        variable: usize,
        mark: &str,
        colour: usize,
    ) -> Sprite {
        let variables = &instance.program.variables;
        let (name, ty) = (&variables[variable].name, &variables[variable].ty);
        let number = variables[..variable]
            .iter()
            .filter(|it| it.ty == *ty)
            .count();
        let is_alone = variables.iter().filter(|it| it.ty == *ty).count() == 1;
        let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
        let letter = if mark.chars().all(char::is_alphabetic) {
            mark
        } else {
            &initial
        };
        let chessman = CHESSMEN
            .iter()
            .find(|it| it.0 == name && self.floor.board.options.chess);
        match ty {
            Type::Cell => match chessman {
                Some((_, glyph)) => sprites::walker(glyph, number),
                None => sprites::walker(if is_alone { "@" } else { letter }, number),
            },
            Type::Set(_) if self.painter.has_numbers() => sprites::frame(number),
            Type::Set(_) if matches!(mark, "$" | "o") => sprites::piece(mark, Some(number)),
            Type::Set(_) => sprites::piece(if is_alone { "" } else { letter }, Some(number)),
            _ => sprites::piece(mark, Some(colour)),
        }
    }

    fn ends_of_route(&self, film: &Film, states: &[State], walker: usize) -> String {
        let [first, .., last] = film.route[..] else {
            return String::new();
        };
        let end = states[states.len() - 1][walker].cell();
        let ground = &self.floor.squares[(end.row * self.floor.board.cols + end.col) as usize];
        let is_marked = matches!(ground, FloorTile::Mark(_)) && film.magnification() == 1;
        let ring = (!is_marked).then(|| circle("target", Point::ORIGIN, 18));
        let dot = circle("origin", Point::ORIGIN, 7);
        group("", first, &film.magnified(&dot))
            + &ring.map_or(String::new(), |it| group("", last, &film.magnified(&it)))
    }
}

/// The commonest look of a picture of chars is its floor, and the others are marks.
fn floor_of<'a>(picture: &Picture<'a>, has_numbers: bool) -> Floor<'a> {
    let board = picture.board;
    let squares = || board.squares().zip(&picture.squares);
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, square) in
        squares().filter(|(cell, it)| board.position(*cell).is_some() && it.text != "#")
    {
        *counts.entry(&square.text).or_default() += 1;
    }
    let plain = counts
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
        .map(|(text, _)| text);
    let ground = |(cell, text): (_, &str)| match text {
        "#" => FloorTile::Wall,
        _ if board.position(cell).is_none() => FloorTile::Void,
        _ if has_numbers => text.parse().map_or(FloorTile::Plain, FloorTile::Number),
        " " => FloorTile::Plain,
        _ if Some(text) == plain => FloorTile::Plain,
        _ => FloorTile::Mark(text.into()),
    };
    let squares = squares()
        .map(|(cell, it)| ground((cell, &it.text)))
        .collect();
    Floor { board, squares }
}

/// Under a piece that never leaves, the floor is plain.
fn lay_evidence(floor: &mut Floor, looks: &Looks, roles: &[SpriteRole]) {
    for (place, history) in (0..).zip(looks.histories()) {
        let ground = history
            .iter()
            .find_map(|&look| match &roles[look as usize] {
                SpriteRole::Ground(ground) => Some(ground.clone()),
                _ => None,
            });
        let cell = floor.board.nth(place);
        floor.squares[(cell.row * floor.board.cols + cell.col) as usize] =
            ground.unwrap_or(FloorTile::Plain);
    }
}

/// A `draw` can say what lies under a piece that never leaves, if it is asked of an emptier board.
fn lay_covered_marks(
    floor: &mut Floor,
    looks: &Looks,
    roles: &[SpriteRole],
    painter: &mut Painter,
    instance: &Instance,
    start: &State,
) {
    let is_ground = |look: &u32| matches!(roles[*look as usize], SpriteRole::Ground(_));
    let histories = (0..).zip(looks.histories());
    let covered = histories.filter(|it| !it.1.iter().any(is_ground));
    let covered = Vec::from_iter(covered.map(|it| floor.board.nth(it.0)));
    if covered.is_empty() || instance.program.draw.is_none() {
        return;
    }
    for aside in [0, floor.board.cell_count() - 1].map(|it| Value::Cell(floor.board.nth(it))) {
        let cleared = |(variable, value): (&Variable, &Value)| match &variable.ty {
            Type::Cell => aside.clone(),
            Type::Set(member) if **member == Type::Cell => Value::set([]),
            _ => value.clone(),
        };
        let bare =
            State::from_iter(std::iter::zip(&instance.program.variables, start).map(cleared));
        let Ok(mut picture) = painter.paint_ground(&bare) else {
            continue;
        };
        for &cell in &covered {
            if let Some(mark) = looks.mark(&picture.at(cell).text, roles) {
                floor.squares[(cell.row * floor.board.cols + cell.col) as usize] = mark;
            }
        }
    }
}
