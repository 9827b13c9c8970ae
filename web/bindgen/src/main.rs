//! `wasm-bindgen --target web MODULE --out-dir FOLDER` and then `xz`, so that neither need be installed.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(env::args_os().map(PathBuf::from))[..] else {
        return Err("expected a module and a folder".into());
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    let packed = File::create(folder.join("wend.wasm.xz"))?;
    let mut packer = XzWriter::new(packed, XzOptions::with_preset(6))?;
    packer.write_all(&fs::read(folder.join("wend_bg.wasm"))?)?;
    packer.finish()?;
    Ok(())
}
