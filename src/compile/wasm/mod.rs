//! The back end that makes a WebAssembly module, for Wend in a browser.
//!
//! The module imports Wend's memory and the two functions that code may call, and exports one function.

mod assembler;
#[cfg(target_family = "wasm")]
mod browser;
mod locals;
#[cfg(test)]
mod tests;

use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, ImportSection, MemoryType,
    Module, TypeSection,
};

#[cfg(target_family = "wasm")]
pub use browser::WebAssembly;
#[cfg(test)]
pub use tests::Wasmi;

use super::codegen;
use super::routine::Routine;
use assembler::WasmAssembler;

const HOST: &str = "wend";
const MEMORY: &str = "memory";

/// Each has its place here as its index, both of function and of type.
#[derive(Clone, Copy, strum::IntoStaticStr)]
enum WasmFunction {
    CallSite,
    ClearHandles,
    Run,
}

struct WasmModule {
    bytes: Vec<u8>,
    array_words: usize,
    tables: Vec<u64>,
}

impl WasmModule {
    fn of(routine: &Routine) -> Self {
        let mut assembler = WasmAssembler::new();
        let tables = codegen::generate(routine, &mut assembler);
        let array_words = assembler.array_words;

        let mut types = TypeSection::new();
        types.ty().function([I32; 3], [I64]);
        types.ty().function([I32], []);
        types.ty().function([I32; 2], [I64]);
        let mut imports = ImportSection::new();
        for function in [WasmFunction::CallSite, WasmFunction::ClearHandles] {
            imports.import(HOST, function.into(), EntityType::Function(function as u32));
        }
        let memory = MemoryType {
            minimum: 0,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        };
        let (run, mut module) = (WasmFunction::Run, Module::new());
        module
            .section(&types)
            .section(imports.import(HOST, MEMORY, memory))
            .section(FunctionSection::new().function(run as u32))
            .section(ExportSection::new().export(run.into(), ExportKind::Func, run as u32))
            .section(CodeSection::new().function(&assembler.finish()));
        Self {
            bytes: module.finish(),
            array_words,
            tables,
        }
    }
}
