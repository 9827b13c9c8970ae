//! The back end that makes machine code for this processor.
#![allow(unsafe_code)]

mod assembler;

use std::error::Error;
use std::sync::OnceLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::backend::{Backend, Executable};
use super::codegen;
use super::function::{EntryPoint, LoadedCode, NativeFunction};
use super::routine::Routine;
use assembler::CraneliftAssembler;

pub struct Cranelift;

impl Backend for Cranelift {
    fn compile(&self, routine: &Routine) -> Result<Box<dyn Executable>, String> {
        Ok(Box::new(
            compile(routine).map_err(|error| error.to_string())?,
        ))
    }
}

fn compile(routine: &Routine) -> Result<NativeFunction, Box<dyn Error>> {
    let mut module = JITModule::new(JITBuilder::with_isa(host()?, default_libcall_names()));
    let (mut context, mut building) = (module.make_context(), FunctionBuilderContext::new());
    let builder = FunctionBuilder::new(&mut context.func, &mut building);
    let mut assembler = CraneliftAssembler::new(builder, module.target_config());
    let tables = codegen::generate(routine, &mut assembler);
    assembler.finish();

    let id = module.declare_anonymous_function(&context.func.signature)?;
    module.define_function(id, &mut context)?;
    module.finalize_definitions()?;
    let start = module.get_finalized_function(id);
    let code = LoadedCode {
        // SAFETY: the assembler gives the function this signature, in the host's C convention.
        entry: unsafe { std::mem::transmute::<*const u8, EntryPoint>(start) },
        array_words: 0,
        // SAFETY: the code is reached only through `entry`, which is not called after this.
        unload: Box::new(|| unsafe { module.free_memory() }),
    };
    // SAFETY: both were made of the routine above.
    Ok(unsafe { NativeFunction::new(routine, code, tables) })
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
