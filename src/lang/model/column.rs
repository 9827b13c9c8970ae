//! Values in order, dictionary-encoded where they are many and few differ, as on a large map.

use std::sync::OnceLock;

use super::{Sequence, Value};

/// Shorter columns are not worth encoding.
const LONG: usize = 1 << 12;

#[derive(Clone, Debug)]
pub enum Column {
    Plain(Vec<Value>),
    Encoded(Box<EncodedColumn>),
}

/// A byte for each value.
#[derive(Clone, Debug, Default)]
pub struct EncodedColumn {
    /// Scalars that all differ, and all occur.
    pub dictionary: Vec<Value>,
    pub codes: Vec<u8>,
    decoded: OnceLock<Vec<Value>>,
}

impl EncodedColumn {
    #[inline]
    pub fn get(&self, index: usize) -> &Value {
        &self.dictionary[usize::from(self.codes[index])]
    }

    pub fn position(&self, value: &Value) -> Option<usize> {
        let code = self.dictionary.iter().position(|it| it == value)?;
        self.codes.iter().position(|&it| usize::from(it) == code)
    }

    #[inline]
    fn push(&mut self, value: &Value) -> Option<()> {
        let known = self
            .dictionary
            .iter()
            .position(|it| it.compare(value).is_eq());
        let code = known.or((!value.is_compound()).then_some(self.dictionary.len()))?;
        self.codes.push(code.try_into().ok()?);
        if known.is_none() {
            self.dictionary.push(value.clone());
        }
        Some(())
    }

    fn decode(&self) -> Vec<Value> {
        (0..self.codes.len())
            .map(|it| self.get(it).clone())
            .collect()
    }
}

impl Column {
    pub fn len(&self) -> usize {
        self.sequence().len() as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> &Value {
        match self {
            Self::Plain(values) => &values[index],
            Self::Encoded(encoded) => encoded.get(index),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        (0..self.len()).map(|it| self.get(it))
    }

    pub fn sequence(&self) -> Sequence<'_> {
        match self {
            Self::Plain(values) => Sequence::Slice(values),
            Self::Encoded(encoded) => Sequence::Encoded(encoded),
        }
    }

    /// Each value at least once, in no order.
    pub fn occurring(&self) -> &[Value] {
        match self {
            Self::Plain(values) => values,
            Self::Encoded(encoded) => &encoded.dictionary,
        }
    }

    /// An encoded column keeps a decoded copy from then on.
    pub fn as_slice(&self) -> &[Value] {
        match self {
            Self::Plain(values) => values,
            Self::Encoded(encoded) => encoded.decoded.get_or_init(|| encoded.decode()),
        }
    }

    #[inline]
    pub fn make_plain(&mut self) -> &mut Vec<Value> {
        if let Self::Encoded(encoded) = self {
            *self = Self::Plain(encoded.decoded.take().unwrap_or_else(|| encoded.decode()));
        }
        match self {
            Self::Plain(values) => values,
            Self::Encoded(_) => unreachable!("it was decoded above"),
        }
    }

    /// Whether each value passes a test, which is put only once to the values that share a code.
    pub fn test(&self, passes: impl Fn(&Value) -> bool) -> impl Iterator<Item = bool> {
        let verdicts = Vec::from_iter(self.occurring().iter().map(passes));
        (0..self.len()).map(move |index| match self {
            Self::Plain(_) => verdicts[index],
            Self::Encoded(encoded) => verdicts[usize::from(encoded.codes[index])],
        })
    }

    #[inline]
    fn push(&mut self, value: Value) {
        if let Self::Plain(values) = self
            && values.len() == LONG
            && let mut encoded = Box::<EncodedColumn>::default()
            && values.iter().all(|it| encoded.push(it).is_some())
        {
            *self = Self::Encoded(encoded);
        }
        if let Self::Encoded(encoded) = self
            && encoded.push(&value).is_some()
        {
            return;
        }
        self.make_plain().push(value);
    }
}

impl Default for Column {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl From<Vec<Value>> for Column {
    fn from(values: Vec<Value>) -> Self {
        Self::Plain(values)
    }
}

impl Extend<Value> for Column {
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        if let Self::Encoded(encoded) = self {
            encoded.decoded.take();
        }
        values.into_iter().for_each(|it| self.push(it));
    }
}

impl FromIterator<Value> for Column {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut column = Self::default();
        column.extend(values);
        column
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_holds_what_a_vector_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        // The kinds of value before and after the point at which encoding begins.
        for (early, late, is_encoded) in [
            (1, 1, true),
            (3, 256, true),
            (3, 257, false),
            (257, 2, false),
        ] {
            let kinds = |index| if index < LONG { early } else { late };
            let values = Vec::from_iter((0..3 * LONG).map(|it| Value::Int(rng.i64(0..kinds(it)))));
            let mut column = Column::from_iter(values.clone());
            assert_eq!(matches!(column, Column::Encoded(_)), is_encoded);
            assert!(column.iter().eq(&values) && column.sequence().iter().eq(values.clone()));
            for wanted in (-1..300).map(Value::Int) {
                let position = values.iter().position(|it| *it == wanted);
                assert_eq!(
                    column.sequence().position(&wanted),
                    position.map(|it| it as u64)
                );
                assert_eq!(column.occurring().contains(&wanted), position.is_some());
            }
            let is_odd = |it: &Value| it.int() % 2 == 1;
            assert!(column.test(is_odd).eq(values.iter().map(is_odd)));
            assert_eq!(column.as_slice(), values);
            assert_eq!(*column.make_plain(), values);
        }
    }
}
