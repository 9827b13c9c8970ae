//! Values of one character each, which need no separators.

use super::reader::{Nesting, Read, Reader};
use super::scalar::truth;
use super::table::{EMPTY, PADDING};
use super::{DataError, ValueSpec, packed_value, plural};
use crate::lang::model::Type;

impl Reader<'_> {
    /// Reads one character as a value.
    pub(super) fn packed(&mut self, item: ValueSpec) -> Read {
        self.pay_for(1)?;
        let plain = |letter| if letter == '\u{a0}' { ' ' } else { letter };
        self.skip_while(|reader, letter| {
            reader.is_separator(letter) && (reader.is_table || !item.lists(plain(letter)))
        });
        let Some(letter) = self.rest().chars().next() else {
            return Err(self.ends_early(self.expected(item), ""));
        };
        if *item.ty == Type::Bool
            && letter.is_alphabetic()
            && let Some(word) = self.rest().split(|letter| self.is_separator(letter)).next()
            && truth(word).is_some()
        {
            return self.scalar(item, Nesting::InRow);
        }
        let bytes = self.at..self.at + letter.len_utf8();
        self.at = bytes.end;
        self.packed_end = Some(self.at);
        let letter = match letter {
            EMPTY | PADDING if self.is_table => ' ',
            _ => plain(letter),
        };
        Ok(self.judged(
            item,
            packed_value(self.format.meaning(letter), item.ty),
            bytes,
        ))
    }

    /// Refuses the digits from `start` up to the cursor, in rows of `width`, where they look more
    /// like whole numbers: `12 3 4`, or `1.0 2.0`.
    pub(super) fn refuse_numbers(&mut self, start: usize, width: usize) {
        if self.slip.is_some() || self.rest().starts_with(|next| !self.is_separator(next)) {
            return;
        }
        let mut reader = self.within(start..self.at);
        let (mut place, mut are_decimals) = (0, true);
        // The last token that was a lone character, and the last that was a number of several digits.
        let mut last: [Option<(usize, std::ops::Range<usize>)>; 2] = [None, None];
        let (mut first, mut mixed) = (None, None);
        while let Some(token) = reader.peek_token() {
            reader.at = token.end;
            let word = &self.text[token.clone()];
            let length = word.chars().count();
            are_decimals &= word.len() == 3 && word.ends_with(".0") && !word.starts_with('.');
            first.get_or_insert(token.clone());
            if length == 1 || word.bytes().all(|byte| byte.is_ascii_digit()) {
                let is_long = length > 1;
                if let Some((row, other)) = last[usize::from(!is_long)].take()
                    && row == place / width
                    && !self.text[other.end..token.start].contains('\n')
                {
                    mixed = Some(if is_long { token } else { other });
                    break;
                }
                last[usize::from(is_long)] = Some(((place + length - 1) / width, token));
            }
            place += length;
        }
        if let Some(token) = mixed.or(first.filter(|_| are_decimals)) {
            self.slip(DataError::found(self.text, token, "one digit").with_help(PACKING));
        }
    }

    /// Whether a line of a grid of digits holds several numbers, and so not a digit for each character.
    pub(super) fn has_numbers(&self) -> bool {
        let mut tokens = self
            .rest()
            .split(|letter| self.is_separator(letter))
            .filter(|it| !it.is_empty());
        let is_number = |token: &str| token.len() == 1 || token.parse::<f64>().is_ok();
        tokens.clone().nth(1).is_some() && tokens.all(is_number)
    }

    /// A value that ends in the middle of a token was too short or too long. Either way the next
    /// one must not start there.
    pub(super) fn realign_packed(&mut self, start: usize) {
        if self.packed_end != Some(self.at)
            || self
                .rest()
                .chars()
                .next()
                .is_none_or(|next| self.is_separator(next))
        {
            return;
        }
        let read = &self.text[start..self.at];
        let token_start = start
            + read
                .trim_end_matches(|letter| !self.is_separator(letter))
                .len();
        let earlier = &self.text[start..token_start];
        let visible = earlier
            .chars()
            .filter(|&letter| !self.is_separator(letter))
            .count() as u64;
        let wanted = plural(
            visible + self.text[token_start..self.at].chars().count() as u64,
            "value",
        );
        let error = if visible > 0 && earlier[earlier.trim_end().len()..].contains('\n') {
            self.at = start + earlier.trim_end().len();
            DataError::new(
                self.at - earlier.trim().len()..self.at,
                wanted,
                format!("found only {visible}"),
            )
        } else {
            let excess = self.at;
            self.skip_while(|reader, letter| !reader.is_separator(letter));
            DataError::new(excess..self.at, wanted, "found more")
        };
        self.slip(error);
    }
}

const PACKING: &str = "here each character is a value: write a row's digits all together or all apart, with no decimals";
