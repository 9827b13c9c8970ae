//! Bare values, for `--print` and `eval`.

use super::theme::{clean_lines, flush_right, width};
use crate::lang::model::{Instance, Map, Type, Value};
use crate::solve::Reply;

/// For judges and pipes: a list has one element a line, and a grid one row a line.
pub fn for_print(reply: &Reply, ty: &Type, instance: &Instance, otherwise: Option<&str>) -> String {
    let bare = |value: &Value, ty: &Type| instance.printer().bare(value, ty);
    let lines = match reply {
        Reply::HugeCount(count) => vec![count.to_string()],
        Reply::NoSolution => {
            vec![
                otherwise
                    .unwrap_or(if *ty == Type::Int {
                        "-1"
                    } else {
                        "No solution"
                    })
                    .into(),
            ]
        }
        Reply::Value(Value::List(elements)) if !ty.is_text() => elements
            .iter()
            .map(|element| bare(element, ty.element()))
            .collect(),
        Reply::Value(value) => match rows(value, ty, instance) {
            Some(rows) => rows.iter().map(|row| row.join(" ")).collect(),
            None => vec![bare(value, ty)],
        },
    };
    lines.iter().map(|line| clean_lines(line) + "\n").collect()
}

/// Where the search has stopped, so that a square which was not reached is not known.
pub fn distances_so_far(distances: &Value, instance: &Instance) -> String {
    let known = |distance: Value| {
        if distance.int() < 0 {
            Value::Undefined
        } else {
            distance
        }
    };
    let (cells, values) = (
        distances.elements().iter(),
        distances.items().iter().map(known),
    );
    let grid = Reply::Value(Map::new(cells.collect(), Vec::from_iter(values)).into());
    for_print(&grid, &Type::map(Type::Cell, Type::Int), instance, None)
}

/// For people: as it is written, but a grid is a grid with its columns lined up.
pub fn for_eval(value: &Value, ty: &Type, instance: &Instance) -> String {
    let Some(rows) = rows(value, ty, instance) else {
        return clean_lines(&instance.printer().bare(value, ty)) + "\n";
    };
    let widest = rows
        .iter()
        .flatten()
        .map(|it| width(&clean_lines(it)))
        .max();
    let aligned = |entry: &String| flush_right(&clean_lines(entry), widest.unwrap_or(0));
    let line = |row: &Vec<String>| row.iter().map(aligned).collect::<Vec<_>>().join(" ") + "\n";
    rows.iter().map(line).collect()
}

/// The entries of a value that is a grid, holes included.
fn rows(value: &Value, ty: &Type, instance: &Instance) -> Option<Vec<Vec<String>>> {
    let (Value::Map(map), Some(board)) = (value, &instance.board) else {
        return None;
    };
    if *ty.element() != Type::Cell || map.keys().len() != board.cell_count() {
        return None;
    }
    let hole = if *ty.item() == Type::Int { "-1" } else { "#" };
    let mut entries = board.squares().map(|square| match board.position(square) {
        Some(place) => instance
            .printer()
            .bare(map.values().get(place as usize), ty.item()),
        None => hole.into(),
    });
    let row = |_| entries.by_ref().take(board.cols as usize).collect();
    Some((0..board.rows).map(row).collect())
}
