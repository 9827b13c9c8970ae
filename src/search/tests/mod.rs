//! The searches against a naive reference, on seeded random graphs and at their limits.

mod agreement;
mod graph;
mod limits;
mod reference;
