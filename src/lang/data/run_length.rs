//! Run-length rows: `3#` is `###`, and `2(#-)` is `#-#-`.

/// A few bytes can stand for any number of cells, so such a picture has a limit of its own.
pub(super) const MAX_RUN_CELLS: usize = 1_000_000;

/// Whether each count has something to repeat, and each bracket its partner.
pub(super) fn is_well_formed(row: &str) -> bool {
    let (mut open, mut has_count) = (0_usize, false);
    for letter in row.chars() {
        match letter {
            '(' => open += 1,
            ')' if open == 0 || has_count => return false,
            ')' => open -= 1,
            '0' if !has_count => return false,
            _ => {}
        }
        has_count = letter.is_ascii_digit();
    }
    open == 0 && !has_count
}

/// A well-formed row written out. `None` if it would take more than `most` bytes.
pub(super) fn expanded(row: &str, most: usize) -> Option<String> {
    let (mut text, mut groups, mut count) = (String::new(), Vec::new(), 0_usize);
    for letter in row.chars() {
        if let Some(digit) = letter.to_digit(10) {
            count = count.checked_mul(10)?.checked_add(digit as usize)?;
            continue;
        }
        let run = (text.len(), std::mem::take(&mut count).max(1));
        let (start, times) = match letter {
            '(' => {
                groups.push(run);
                continue;
            }
            ')' => groups.pop()?,
            _ => {
                text.push(letter);
                run
            }
        };
        let length = (text.len() - start).checked_mul(times)?;
        if length > most.checked_sub(start)? {
            return None;
        }
        while text.len() - start < length {
            let missing = length - (text.len() - start);
            text.extend_from_within(start..text.len().min(start + missing));
        }
    }
    Some(text)
}
