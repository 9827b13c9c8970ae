//! Holds `src/` to its map in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The Rust files under a folder, but for tests.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder).into_iter();
    files
        .filter_entry(|it| it.path().file_stem().is_some_and(|stem| stem != "tests"))
        .map(|it| it.unwrap().into_path())
        .filter(|it| it.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

fn captured(pattern: &Regex, text: &str) -> BTreeSet<String> {
    (pattern.captures_iter(text).map(|it| it[1].to_owned())).collect()
}

/// Each folder with those that it may import, in the order of the map.
fn map() -> Vec<(String, BTreeSet<String>)> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)/` \|[^|]*\|([^|]*)\|$").unwrap();
    let word = Regex::new(r"(\w+)").unwrap();
    let rows = row.captures_iter(&page);
    rows.map(|it| (it[1].to_owned(), captured(&word, &it[2])))
        .collect()
}

#[test]
fn each_folder_imports_what_the_map_says() {
    // A capital begins a public type, which only the documentation names in that way.
    let import = Regex::new(r"\bcrate::([a-z]\w*|\{)").unwrap();
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root().join("src")).unwrap() {
        let folder = entry.unwrap().path();
        if folder.is_dir() && !folder.ends_with("tests") {
            let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
            let texts = sources(&folder).into_iter().map(fs::read_to_string);
            let mut imports = captured(&import, &texts.map(Result::unwrap).collect::<String>());
            imports.remove(&name);
            found.insert(name, imports);
        }
    }
    assert_eq!(found, map().into_iter().collect());
}

#[test]
fn a_folder_imports_only_those_above_it() {
    let mut above = BTreeSet::new();
    for (folder, imports) in map() {
        assert!(imports.is_subset(&above), "{folder} imports {imports:?}");
        above.insert(folder);
    }
}

/// The syntax tree and the public interface mirror the model's names, and are always qualified.
/// One platform stands in for the other.
#[test]
fn no_type_name_has_two_meanings() {
    let declaration =
        Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mirrors = [
        "src/api",
        "src/lang/syntax/ast.rs",
        "src/search/platform/bare.rs",
    ]
    .map(|it| root().join(it));
    let mut homes: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for file in sources(&root().join("src")) {
        if !mirrors.iter().any(|mirror| file.starts_with(mirror)) {
            for name in captured(&declaration, &fs::read_to_string(&file).unwrap()) {
                homes.entry(name).or_default().push(file.clone());
            }
        }
    }
    assert!(homes.len() > 500, "only {} types were found", homes.len());
    homes.retain(|_, files| files.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn the_command_line_names_no_planner_interpreter_or_checker() {
    let inside =
        Regex::new(r"\b(Planner|Run\b[,;}>)]|Interpreter::|Evaluator|lang::check|lang::eval)")
            .unwrap();
    for file in sources(&root().join("src/cli")) {
        let named = captured(&inside, &fs::read_to_string(&file).unwrap());
        assert!(named.is_empty(), "{file:?} names {named:?}");
    }
}

#[test]
fn the_files_of_the_command_line_import_each_other_in_no_circle() {
    let import = Regex::new(r"\bsuper::(\w+|\{[^}]*\})").unwrap();
    let word = Regex::new(r"(\w+)").unwrap();
    let mut imports = BTreeMap::new();
    for file in sources(&root().join("src/cli")) {
        // `super` in a folder's `mod.rs` is the folder above.
        let module = match file.ends_with("mod.rs") {
            true => file.parent().unwrap().to_owned(),
            false => file.with_extension(""),
        };
        let paths = String::from_iter(
            captured(&import, &fs::read_to_string(&file).unwrap())
                .into_iter()
                .map(|it| it + " "),
        );
        let siblings = captured(&word, &paths)
            .into_iter()
            .map(|it| module.with_file_name(it));
        imports.insert(module.clone(), Vec::from_iter(siblings));
    }
    assert!(
        imports
            .values()
            .flatten()
            .filter(|it| imports.contains_key(*it))
            .count()
            > 50
    );
    let is_leaf = |imports: &BTreeMap<PathBuf, Vec<PathBuf>>, module: &PathBuf| {
        imports[module].iter().all(|it| !imports.contains_key(it))
    };
    while let Some(leaf) = imports.keys().find(|it| is_leaf(&imports, it)).cloned() {
        imports.remove(&leaf);
    }
    assert!(imports.is_empty(), "{:#?}", imports.keys());
}
