//! Guessing which word was meant.

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    let length = word.chars().count();
    let tolerance = if length < 3 { 0 } else { (length / 3).max(1) };
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| {
            length <= LONGEST_WORD && candidate.chars().count().abs_diff(length) <= tolerance
        })
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
