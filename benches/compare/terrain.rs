//! Seeded grids of digits for the rover, which are too large to keep in the repository.

pub const LARGE: usize = 1000;

/// A tenth of the cells.
pub const SMALL: usize = 316;

pub fn path(side: usize) -> String {
    format!("{}/terrain-{side}.txt", env!("CARGO_TARGET_TMPDIR"))
}

pub fn write_all() -> Result<(), String> {
    [SMALL, LARGE].into_iter().try_for_each(|side| {
        let path = path(side);
        std::fs::write(&path, digits(side)).map_err(|error| format!("{path}: {error}"))
    })
}

/// The generator is spelled out, so that no update of a crate can change the known answers.
fn digits(side: usize) -> Vec<u8> {
    let mut seed = 1u64;
    let mut text = Vec::with_capacity(side * (side + 1));
    for _ in 0..side {
        text.extend((0..side).map(|_| {
            seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            b'1' + ((seed >> 33) % 9) as u8
        }));
        text.push(b'\n');
    }
    text
}
