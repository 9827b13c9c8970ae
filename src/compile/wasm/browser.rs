//! Has the browser compile a module, and puts its function in Wend's own table of functions. A
//! pointer to a function is a place in that table, so Rust then calls it like any other.
#![allow(unsafe_code)]

use std::cell::RefCell;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{HOST, MEMORY, WasmFunction, WasmModule};
use crate::compile::backend::{Backend, Executable};
use crate::compile::function::{EntryPoint, LoadedCode, NativeFunction, call_site, clear_handles};
use crate::compile::routine::Routine;

thread_local! {
    /// Places in the table whose functions are no longer called.
    static VACANT: RefCell<Vec<u32>> = RefCell::default();
}

/// Wend must be linked with `--growable-table`.
pub struct WebAssembly;

impl Backend for WebAssembly {
    fn compile(&self, routine: &Routine) -> Result<Box<dyn Executable>, String> {
        let module = WasmModule::of(routine);
        let refusal = |error| format!("the browser would not compile them ({error:?})");
        let place = install(&module.bytes).map_err(refusal)?;
        let code = LoadedCode {
            // SAFETY: the function at that place has this type, which each call checks.
            entry: unsafe { std::mem::transmute::<u32, EntryPoint>(place) },
            array_words: module.array_words,
            unload: Box::new(move || VACANT.with_borrow_mut(|vacant| vacant.push(place))),
        };
        // SAFETY: both were made of the routine above.
        Ok(Box::new(unsafe {
            NativeFunction::new(routine, code, module.tables)
        }))
    }
}

fn install(bytes: &[u8]) -> Result<u32, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let name = |function: WasmFunction| JsValue::from_str(function.into());
    let (host, imports) = (Object::new(), Object::new());
    for (function, pointer) in [
        (WasmFunction::CallSite, call_site as *const ()),
        (WasmFunction::ClearHandles, clear_handles as *const ()),
    ] {
        Reflect::set(
            &host,
            &name(function),
            &table.get(pointer.addr() as u32)?.into(),
        )?;
    }
    Reflect::set(&host, &MEMORY.into(), &wasm_bindgen::memory())?;
    Reflect::set(&imports, &HOST.into(), &host)?;

    let instance = Instance::new(&Module::new(&Uint8Array::from(bytes))?, &imports)?;
    let run = Reflect::get(&instance.exports(), &name(WasmFunction::Run))?;
    let place = (VACANT.with_borrow_mut(Vec::pop)).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, run.unchecked_ref())?;
    Ok(place)
}
