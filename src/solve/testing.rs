//! What the planner's tests share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Host;
use crate::search::Progress;

/// With so many cores.
pub struct TestHost(pub usize);

impl Host for TestHost {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn cores(&self) -> usize {
        self.0
    }

    fn memory(&self) -> Option<u64> {
        None
    }

    fn watch(&self, _: &Arc<Progress>, _: bool) {}
}
