//! Linear-scan allocation of locals. Browsers allow 50,000, and compile faster with few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wasm_encoder::Instruction;

/// Renumbers the locals from `first` on, so that those whose lives do not overlap are one, and gives
/// how many are left. Each must be set before it is read, in a place that dominates its uses.
pub fn share(code: &mut [Instruction], first: u32, count: usize) -> u32 {
    let deaths = deaths(code, count);
    let mut numbers = vec![None; count];
    let (mut by_death, mut used) = (BinaryHeap::new(), 0);
    for (at, instruction) in code.iter_mut().enumerate() {
        let (Instruction::LocalGet(local) | Instruction::LocalSet(local)) = instruction else {
            continue;
        };
        if *local < first {
            continue;
        }
        *local = *numbers[*local as usize].get_or_insert_with(|| {
            let number = match by_death.peek() {
                Some(&Reverse((death, number))) if death < at => {
                    by_death.pop();
                    number
                }
                _ => {
                    used += 1;
                    first + used - 1
                }
            };
            by_death.push(Reverse((deaths[*local as usize], number)));
            number
        });
    }
    used
}

/// For each local, where it is last needed. One from outside a loop is needed to the loop's end.
fn deaths(code: &[Instruction], count: usize) -> Vec<usize> {
    let (mut ends, mut open) = (vec![0; code.len()], Vec::new());
    for (at, instruction) in code.iter().enumerate() {
        match instruction {
            Instruction::If(_) | Instruction::Loop(_) => open.push(at),
            Instruction::End => open.pop().into_iter().for_each(|start| ends[start] = at),
            _ => {}
        }
    }
    let (mut births, mut deaths) = (vec![usize::MAX; count], vec![0; count]);
    let mut loops: Vec<usize> = Vec::new();
    for (at, instruction) in code.iter().enumerate() {
        match *instruction {
            Instruction::Loop(_) => loops.push(at),
            Instruction::End => drop(loops.pop_if(|start| ends[*start] == at)),
            Instruction::LocalGet(local) | Instruction::LocalSet(local) => {
                let (birth, death) = (&mut births[local as usize], &mut deaths[local as usize]);
                *birth = at.min(*birth);
                let outermost = loops.iter().find(|&start| start > birth);
                *death = outermost.map_or(at, |&start| ends[start]);
            }
            _ => {}
        }
    }
    deaths
}
