//! Which values share a table.

use std::cmp::Reverse;

use crate::analysis::Slides;

/// Compact patterns of at most `size` values, since values get in each other's way most where
/// their homes are close. The ones far from the pivot's home are filled first.
pub fn partition(slides: &Slides, size: usize) -> Vec<Vec<usize>> {
    let from_pivot = slides.distances(slides.pivot, None);
    let mut left: Vec<usize> = (0..slides.len()).filter(|&it| it != slides.pivot).collect();
    let mut patterns = Vec::new();
    while let Some(&seed) = left.iter().max_by_key(|&&it| from_pivot[it]) {
        let (from_seed, mut pattern) = (slides.distances(seed, None), Vec::new());
        while pattern.len() < size {
            let touching = |place: usize, others: &[usize]| {
                let neighbours = slides.neighbours[place].iter();
                neighbours.filter(|it| others.contains(it)).count()
            };
            let merit = |&at: &usize| {
                let place = left[at];
                (
                    touching(place, &pattern),
                    Reverse(from_seed[place]),
                    Reverse(touching(place, &left)),
                    from_pivot[place],
                )
            };
            let Some(best) = (0..left.len()).max_by_key(merit) else {
                break;
            };
            pattern.push(left.remove(best));
        }
        patterns.push(pattern);
    }
    patterns
}

/// Another way to lay the places onto themselves that keeps the moves and the pivot's home.
/// Through it the same tables give a second bound.
pub fn mirror(slides: &Slides) -> Option<Vec<usize>> {
    let distances: Vec<_> = (0..slides.len())
        .map(|it| slides.distances(it, None))
        .collect();
    let mut order: Vec<usize> = (0..slides.len()).collect();
    order.sort_by_key(|&it| distances[slides.pivot][it]);
    let (mut images, mut tries) = (vec![slides.pivot], 10_000);
    extend(&mut images, &order, &distances, &mut tries)?;
    let mut mirror = vec![0; slides.len()];
    order
        .iter()
        .zip(images)
        .for_each(|(&place, image)| mirror[place] = image);
    Some(mirror)
}

/// Finds images for the rest of `order`, at the same distances from those before.
fn extend(
    images: &mut Vec<usize>,
    order: &[usize],
    distances: &[Vec<Option<usize>>],
    tries: &mut u32,
) -> Option<()> {
    let Some(&place) = order.get(images.len()) else {
        return (images != order).then_some(());
    };
    *tries = tries.checked_sub(1)?;
    order.iter().rev().find_map(|&image| {
        let mut pairs = order.iter().zip(images.iter());
        pairs
            .all(|(&a, &b)| distances[a][place] == distances[b][image])
            .then_some(())?;
        images.push(image);
        extend(images, order, distances, tries).or_else(|| images.pop().and(None))
    })
}
