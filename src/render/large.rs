//! What a large search took, for `--stats`.

use super::words::{bytes, counted};
use crate::search::{ProcessUsage, StoreKind};

/// The rows that only a large search has.
pub fn usage_rows(store: StoreKind) -> Vec<(&'static str, String)> {
    let (usage, last) = match store {
        StoreKind::Disk(usage) => (usage, ("disk", bytes(usage.peak_disk_bytes) + " at most")),
        StoreKind::Cluster(usage) => (usage, ("sent", per_state(usage.sent_bytes, usage))),
        _ => return Vec::new(),
    };
    let mut rows = Vec::new();
    if usage.resumed_layers > 0 {
        let layers = counted(usage.resumed_layers, "layer");
        rows.push(("resumed", format!("with {layers} already finished")));
    }
    let states = counted(usage.built_states, "state");
    let built = format!("{states} in {}", per_state(usage.built_bytes, usage));
    rows.extend([("stored", built), last]);
    rows
}

fn per_state(total: u64, usage: ProcessUsage) -> String {
    match usage.built_states {
        0 => bytes(total),
        states => format!(
            "{}, {:.2} bytes a state",
            bytes(total),
            total as f64 / states as f64
        ),
    }
}
