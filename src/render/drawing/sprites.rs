//! The things that stand on a board or in a diagram, each drawn around the origin.
//!
//! Colour is never all that tells two of them apart: each has its own shape or lettering.

use super::film::Sprite;
use super::markup::{Point, circle, fitting_size, path, rect, text};

/// The side of a square of the board.
pub const SQUARE: i32 = 40;
pub const CHIP_HEIGHT: i32 = 28;
pub const CHIP_FONT: i32 = 14;
const HALF: i32 = SQUARE / 2;
/// Between a piece and the edge of its square.
const INSET: i32 = 3;
const COLOURS: usize = 8;

/// A place in the palette. Without one, a piece is the colour of wood.
pub type Colour = Option<usize>;

fn class(colour: Colour) -> String {
    colour.map_or("piece wood".into(), |it| format!("piece p{}", it % COLOURS))
}

fn low(markup: String) -> Sprite {
    let is_on_top = false;
    Sprite { markup, is_on_top }
}

fn lettering(class: &str, at: Point, label: &str) -> String {
    match label {
        "" => String::new(),
        _ => text(class, at, fitting_size(label, 19, SQUARE - 11), label),
    }
}

fn square(class: &str, inset: i32) -> String {
    let side = SQUARE - 2 * inset;
    rect(class, Point::new(inset - HALF, inset - HALF), side, side, 6)
}

/// A piece of one square. A few marks have the meaning that maps drawn in text give them.
pub fn piece(mark: &str, colour: Colour) -> Sprite {
    match mark {
        "@" => walker(mark, 0),
        "$" => low(square("piece p0", 6) + &path("plank", "M-8-8h16v16h-16zL8 8M8-8L-8 8")),
        "o" => low(circle(&class(colour), Point::ORIGIN, 13)),
        _ => low(square(&class(colour), INSET) + &lettering("ink", Point::ORIGIN, mark)),
    }
}

/// Leaves what is on the square in view.
pub fn frame(colour: usize) -> Sprite {
    low(square(&format!("{} veil", class(Some(colour))), INSET))
}

/// Marks the square that a move names.
pub fn press() -> Sprite {
    Sprite {
        markup: square("pressed", 1),
        is_on_top: true,
    }
}

pub fn star(Point { x, y }: Point) -> String {
    path(
        "star",
        &format!("M{x} {y}m0-6l1.8 3.7 4 .5-2.9 2.8.7 4-3.6-1.9-3.6 1.9.7-4-2.9-2.8 4-.5z"),
    )
}

/// The `number`th of the pieces that have a variable to themselves.
pub fn walker(mark: &str, number: usize) -> Sprite {
    let disc = circle(&format!("piece w{}", number % 3), Point::ORIGIN, 16);
    let face = match mark {
        "@" => circle("chalk", Point::new(0, -5), 5) + &path("chalk", "M-9 10a9 8.5 0 0 1 18 0z"),
        _ if mark.starts_with(|ch| ('♔'..='♟').contains(&ch)) => {
            text("chalk", Point::ORIGIN, 26, mark)
        }
        _ => lettering("chalk", Point::ORIGIN, mark),
    };
    Sprite {
        markup: disc + &face,
        is_on_top: true,
    }
}

/// A rigid piece of several squares, given as rows and columns from its first.
pub fn block(mark: &str, shape: &[(i32, i32)], colour: Colour) -> Sprite {
    let covers = |(row, col): (i32, i32), (rows, cols): (i32, i32)| {
        (0..rows).all(|down| (0..cols).all(|across| shape.contains(&(row + down, col + across))))
    };
    // Overlapping bars and squares, all drawn the same way round, fill as one.
    let mut outline = String::new();
    for &(row, col) in shape {
        let sizes = [(1, 2), (2, 1), (2, 2)].into_iter();
        for (rows, cols) in sizes.filter(|&size| covers((row, col), size)) {
            let (x, y) = (col * SQUARE - HALF + INSET + 6, row * SQUARE - HALF + INSET);
            let [width, height] = [cols, rows].map(|it| it * SQUARE - 2 * INSET - 12);
            outline += &format!(
                "M{x} {y}h{width}q6 0 6 6v{height}q0 6-6 6h-{width}q-6 0-6-6v-{height}q0-6 6-6z"
            );
        }
    }
    let (first, last) = (shape[0], shape[shape.len() - 1]);
    let (rows, cols) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
    let middle = match (rows * cols) as usize == shape.len() && covers(first, (rows, cols)) {
        true => Point::new((cols - 1) * HALF, (rows - 1) * HALF),
        false => Point::ORIGIN,
    };
    low(path(&class(colour), &outline) + &lettering("ink", middle, mark))
}

pub fn chip(label: &str, width: i32, colour: Colour) -> Sprite {
    let corner = Point::new(-width / 2, -CHIP_HEIGHT / 2);
    let size = fitting_size(label, CHIP_FONT, width - 6);
    low(rect(&class(colour), corner, width, CHIP_HEIGHT, 8)
        + &text("ink", Point::ORIGIN, size, label))
}

pub fn bead(colour: usize) -> Sprite {
    low(circle(&class(Some(colour)), Point::ORIGIN, 10))
}

/// A level that rises from the origin.
pub fn level(label: &str, width: i32, height: i32) -> Sprite {
    let fill = rect(
        "piece p1",
        Point::new(-width / 2, -height),
        width,
        height,
        3,
    );
    let (class, y) = if height >= 22 {
        ("ink", 12 - height)
    } else {
        ("strong", -height - 11)
    };
    low(fill
        + &text(
            class,
            Point::new(0, y),
            fitting_size(label, CHIP_FONT, width),
            label,
        ))
}

/// Words that change, starting at the origin.
pub fn caption(words: &str) -> Sprite {
    low(text("note start", Point::ORIGIN, 12, words))
}
