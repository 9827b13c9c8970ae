//! Every word of the grammar, by where it stands.

pub const DECLARATION_WORDS: &[&str] = &[
    "puzzle",
    "param",
    "const",
    "enum",
    "board",
    "state",
    "def",
    "move",
    "always",
    "never",
    "goal",
    "maximize",
    "minimize",
    "estimate",
    "prefer",
    "unordered",
    "show",
    "draw",
    "input",
    "case",
    "use",
    "within",
    "vary",
];

/// These start a line of a block, as `expect` does one of a case.
pub const STATEMENT_WORDS: &[&str] = &[
    "require", "let", "swap", "if", "else", "for", "while", "break", "return", "cost", "label",
];

/// These start a line of the block of `input`.
pub const FORMAT_WORDS: &[&str] = &[
    "comment",
    "header",
    "title",
    "notes",
    "read",
    "run_length",
    "blank_rows",
];

/// These start a line of the block of `vary`.
pub const VARY_WORDS: &[&str] = &[
    "fixed", "allow", "values", "require", "empty", "shapes", "upright", "overlay",
];

pub const EXPRESSION_WORDS: &[&str] = &[
    "and", "or", "not", "in", "if", "then", "else", "for", "true", "false",
];

/// These carry a declaration or a statement on.
pub const LINKING_WORDS: &[&str] = &[
    "above", "as", "because", "below", "by", "chess", "each", "like", "moves", "of", "one",
    "origin", "until", "without", "wrap",
];
