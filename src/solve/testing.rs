//! What the planner's tests share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Host;

/// With so many cores.
pub struct TestHost(pub usize);

impl Host for TestHost {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn cores(&self) -> usize {
        self.0
    }
}
