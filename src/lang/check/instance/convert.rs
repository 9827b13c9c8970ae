//! Carries out a conversion.

use std::sync::Arc;

use super::given::on_cells;
use crate::lang::check::advice::as_text;
use crate::lang::check::conversion::Conversion;
use crate::lang::data::{DataError, Reader, Rectangle, ValueSpec, packed_value, plural};
use crate::lang::model::{Board, Column, MAX_ELEMENTS, Map, Offset, Sequence, Set, Type, Value};

pub enum Misfit {
    Data(DataError),
    Shape {
        problem: String,
        help: Option<String>,
    },
    TooLarge,
}

fn misfit(problem: String) -> Misfit {
    Misfit::Shape {
        problem,
        help: None,
    }
}

pub struct Converter<'a> {
    board: Option<&'a Arc<Board>>,
    values_made: u64,
}

impl<'a> Converter<'a> {
    pub fn new(board: Option<&'a Arc<Board>>) -> Self {
        Self {
            board,
            values_made: 0,
        }
    }

    pub fn convert(
        &mut self,
        value: &Value,
        conversion: &Conversion,
        shape: ValueSpec,
    ) -> Result<Value, Misfit> {
        Ok(match (conversion, value) {
            (Conversion::Same, _) => value.clone(),
            (Conversion::ToOffset, Value::Tuple(pair)) => {
                Value::Offset(Offset::new(pair[0].int(), pair[1].int()))
            }
            (Conversion::ToCell, Value::Tuple(pair)) => self.cell(pair[0].int(), pair[1].int())?,
            (Conversion::Digit, &Value::Char(letter)) => packed_value(letter, shape.ty)
                .ok_or_else(|| misfit(format!("`{letter}` stands for no {}", shape.ty)))?,
            (Conversion::Data, _) => {
                let text = as_text(value);
                let read = Reader::new(&text, 0..text.len(), self.board)
                    .whole(shape, None)
                    .map_err(Misfit::Data)?;
                self.pay(read.weight())?;
                read
            }
            (Conversion::Fill(each), _) => self.fill(value, each, shape)?,
            (Conversion::Rows(each), _) => self.grid(value, each, shape)?,
            (Conversion::InOrder(each), _) => self.in_order(value, each, shape)?,
            (Conversion::Parts(conversions), Value::Tuple(parts)) => {
                let part = |index: usize| {
                    self.convert(&parts[index], &conversions[index], shape.part(index))
                };
                Value::Tuple((0..parts.len()).map(part).collect::<Result<_, _>>()?)
            }
            (Conversion::Entries(both), Value::Map(map)) => {
                let key_shape = ValueSpec::any(shape.ty.element());
                let entry = |(key, item): (Value, &Value)| {
                    Ok((
                        self.convert(&key, &both[0], key_shape)?,
                        self.convert(item, &both[1], shape.item())?,
                    ))
                };
                map.entries().map(entry).collect::<Result<Map, _>>()?.into()
            }
            _ => unreachable!("{conversion:?} was chosen for {value:?}"),
        })
    }

    fn pay(&mut self, values: u64) -> Result<(), Misfit> {
        self.values_made = self.values_made.saturating_add(values);
        if self.values_made > MAX_ELEMENTS {
            Err(Misfit::TooLarge)
        } else {
            Ok(())
        }
    }

    fn cell(&self, row: i64, col: i64) -> Result<Value, Misfit> {
        self.board
            .and_then(|board| board.numbered(row, col))
            .map(Value::Cell)
            .ok_or_else(|| Misfit::Shape {
                problem: format!("({row}, {col}) names no cell of the board"),
                help: self.board.map(|board| board.extent()),
            })
    }

    fn keys(&self, shape: ValueSpec) -> Result<Set, Misfit> {
        shape.keys(self.board).ok_or_else(|| Misfit::Shape {
            problem: "nothing says which keys the values belong to".to_owned(),
            help: Some(
                "write it as `{key: value, …}`, or declare a domain such as `0..2 -> int`"
                    .to_owned(),
            ),
        })
    }

    fn each(
        &mut self,
        values: Sequence,
        conversion: &Conversion,
        item: ValueSpec,
    ) -> Result<Vec<Value>, Misfit> {
        self.pay(values.len())?;
        values
            .iter()
            .map(|value| self.convert(&value, conversion, item))
            .collect()
    }

    fn fill(
        &mut self,
        value: &Value,
        each: &Conversion,
        shape: ValueSpec,
    ) -> Result<Value, Misfit> {
        let before = self.values_made;
        let item = self.convert(value, each, shape.item())?;
        self.values_made = before;
        let keys = shape
            .fixed_length()
            .map_or_else(|| self.keys(shape).map(Some), |_| Ok(None))?;
        let length = keys
            .as_ref()
            .map(Set::len)
            .or(shape.fixed_length())
            .unwrap_or(0);
        self.pay(length.saturating_mul(item.weight()))?;
        let values = vec![item; length as usize];
        Ok(match keys {
            Some(keys) => Map::new(keys, values).into(),
            None => Value::List(values.into()),
        })
    }

    fn in_order(
        &mut self,
        value: &Value,
        each: &Conversion,
        shape: ValueSpec,
    ) -> Result<Value, Misfit> {
        let values = self.each(value.elements(), each, shape.item())?;
        Ok(match shape.ty {
            Type::List(_) => Value::List(values.into()),
            Type::Set(_) => Value::set(values),
            _ if values.is_empty() => Map::default().into(),
            _ => {
                let keys = self.keys(shape)?;
                if keys.len() != values.len() as u64 {
                    return Err(misfit(format!(
                        "expected {}, but found {}",
                        plural(keys.len(), "value"),
                        values.len()
                    )));
                }
                Map::new(keys, values).into()
            }
        })
    }

    fn grid(&mut self, rows: &Value, each: &Conversion, shape: ValueSpec) -> Result<Value, Misfit> {
        let Some(board) = self.board else {
            return Err(misfit("a grid cannot be made before the board".to_owned()));
        };
        let rectangle = self.rectangle(rows)?;
        if (rectangle.rows, rectangle.cols) != (board.rows as usize, board.cols as usize) {
            let wanted = plural(board.rows.into(), "row");
            return Err(misfit(format!(
                "the board has {wanted} of {}, but this has {} of {}",
                board.cols, rectangle.rows, rectangle.cols
            )));
        }
        let values = on_cells(rectangle, board)
            .iter()
            .map(|value| self.convert(value, each, shape.item()))
            .collect::<Result<Column, _>>()?;
        Ok(Map::new(Set::board(board), values).into())
    }

    /// A list of rows as a rectangle, with its values as they are.
    pub fn rectangle(&mut self, rows: &Value) -> Result<Rectangle, Misfit> {
        let rows = rows.elements();
        let cols = rows.iter().next().map_or(0, |first| first.elements().len());
        self.pay(rows.len().saturating_mul(cols))?;
        let mut values = Column::default();
        for (index, row) in rows.iter().enumerate() {
            let length = row.elements().len();
            if length != cols {
                return Err(misfit(format!(
                    "the first row has {}, but row {} has {length}",
                    plural(cols, "value"),
                    index + 1
                )));
            }
            values.extend(row.elements().iter());
        }
        Ok(Rectangle {
            rows: rows.len() as usize,
            cols: cols as usize,
            values,
        })
    }
}
