//! Water sort, with the tubes kept sorted since their order does not matter.

use super::search::{Exhaust, Search};
use crate::Layers;

const TUBES: usize = 12;
const HEIGHT: u32 = 4;

/// One nibble for each unit of water, the top one lowest. Colours count from 1.
type Tube = u16;

fn top(tube: Tube) -> Tube {
    tube & 15
}

fn is_full(tube: Tube) -> bool {
    tube >> (4 * (HEIGHT - 1)) != 0
}

/// `start` lists the tubes as texts in double quotes, with colours from `a` to `o`, bottom first.
pub fn explore(start: &str) -> Layers {
    let fill = |tube: Tube, colour: u8| tube << 4 | Tube::from(colour - b'a' + 1);
    let texts = start.split('"').skip(1).step_by(2);
    let tubes: Vec<Tube> = texts.map(|text| text.bytes().fold(0, fill)).collect();
    let mut tubes: [Tube; TUBES] = tubes.try_into().expect("twelve tubes");
    tubes.sort_unstable();

    Exhaust.run(tubes, |tubes: [Tube; TUBES], out| {
        for from in (0..TUBES).filter(|&from| tubes[from] != 0) {
            let colour = top(tubes[from]);
            for to in 0..TUBES {
                if to == from || is_full(tubes[to]) || tubes[to] != 0 && top(tubes[to]) != colour {
                    continue;
                }
                let mut next = tubes;
                while top(next[from]) == colour && !is_full(next[to]) {
                    next[from] >>= 4;
                    next[to] = next[to] << 4 | colour;
                }
                next.sort_unstable();
                out.push(next);
            }
        }
    })
}
