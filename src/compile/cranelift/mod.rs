//! The back end that makes machine code for this processor.

mod codegen;
mod function;

use std::sync::OnceLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

use super::backend::{Backend, Executable};
use super::routine::Routine;
use function::NativeFunction;

pub struct Cranelift;

impl Backend for Cranelift {
    fn compile(&self, routine: &Routine) -> Result<Box<dyn Executable>, String> {
        Ok(Box::new(NativeFunction::compile(routine, host()?)?))
    }
}

fn host() -> Result<OwnedTargetIsa, String> {
    static HOST: OnceLock<Result<OwnedTargetIsa, String>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        // The graph is simplified already, so Cranelift's own passes would only cost time.
        let verify = if cfg!(test) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("is_pic", "false"),
            // A frame may be many pages long, and Windows grows a stack only page by page.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).map_err(|error| error.to_string())?;
        }
        let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags));
        isa.map_err(|error| error.to_string())
    };
    HOST.get_or_init(detect).clone()
}
