//! The module's exports, and what it imports from its worker.

use encoding_rs::Encoding;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::lang::data::decode;

#[wasm_bindgen(js_namespace = wendHost)]
extern "C" {
    fn notify(notice: &str);
    /// The module traps afterwards. It also traps, without this, when memory runs out.
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

#[wasm_bindgen]
pub fn answer(query: &str) -> Result<String, String> {
    super::answer(query, notify)
}

/// The text of a file, as the command would read it. An empty label stands for UTF-8.
#[wasm_bindgen(js_name = decode)]
pub fn decode_file(name: &str, bytes: &[u8], label: &str) -> Result<String, String> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    let decoded = decode(name, bytes, encoding).map_err(|it| crate::ide::full_message(&it))?;
    Ok(decoded.0)
}
