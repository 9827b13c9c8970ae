//! Lays a file out in the one style.

use encoding_rs::{Encoding, UTF_8};

use super::{FileSource, Loader};
use crate::lang::data::{self, decode, normalized};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::{Unformatted, format};
use crate::solve::codes::INTERNAL_ERROR;

pub struct Formatted {
    pub text: String,
    /// With the file's own byte order mark and line ends.
    pub bytes: Vec<u8>,
    /// Whether the file was like that already.
    pub was_tidy: bool,
}

impl Loader {
    /// A file in an `encoding` comes out in UTF-8.
    pub fn format(
        &mut self,
        file: &FileSource,
        encoding: Option<&'static Encoding>,
    ) -> Option<Formatted> {
        let (name, bytes) = (file.name(), self.note(file.bytes())?);
        let label = encoding.filter(|&it| it != UTF_8 && Encoding::for_bom(&bytes).is_none());
        if let Some(label) = label.filter(|_| !bytes.is_ascii() && str::from_utf8(&bytes).is_ok()) {
            return self.note(Err(utf8_already(&name, label)));
        }
        let (text, saving) = self.note(decode(&name, &bytes, label))?;
        let is_recoded = label.is_some_and(|it| !bytes.is_ascii() || !it.is_ascii_compatible());
        let source = self.sources.add(name, normalized(text));
        match format(&source) {
            Ok(text) => Some(Formatted {
                bytes: saving.encode(&text),
                was_tidy: text == source.text && !is_recoded,
                text,
            }),
            Err(Unformatted::Mistakes(mistakes)) => {
                self.diagnostics.extend(mistakes);
                None
            }
            Err(Unformatted::Altered) => self.note(Err(altered(&source.name))),
        }
    }
}

/// Rewriting a file a second time would ruin it.
fn utf8_already(name: &str, label: &'static Encoding) -> Diagnostic {
    let message = format!(
        "`{name}` is well-formed UTF-8, so reading it as {} would garble it",
        label.name()
    );
    Diagnostic::error(data::codes::ENCODING, message).with_help("format it without `--encoding`")
}

fn altered(name: &str) -> Diagnostic {
    let message = format!("internal error: formatting would change what `{name}` means");
    Diagnostic::error(INTERNAL_ERROR, message)
        .with_note("this is a bug in Wend, not in the puzzle, which is left as it was")
}
