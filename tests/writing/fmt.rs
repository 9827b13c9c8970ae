use crate::support::{puzzle, wend, wend_with_input};

const UNTIDY: &str = "state 狼=1\n\n\ngoal 狼==1";
const TIDY: &str = "state 狼 = 1\n\ngoal 狼 == 1\n";

#[test]
fn our_puzzles_are_formatted() {
    wend("fmt --check puzzles src/driver").exits(0);
}

#[test]
fn check_names_a_file_and_leaves_it() {
    let folder = puzzle(UNTIDY).with("tidy.puzzle", TIDY);
    folder
        .wend("fmt --check .")
        .exits(1)
        .prints("Would format ./test.puzzle\n1 file already formatted.\n");
    assert_eq!(folder.read("test.puzzle"), UNTIDY.as_bytes());
    folder.wend("fmt .").exits(0);
    assert_eq!(folder.read("test.puzzle"), TIDY.as_bytes());
    folder.wend("fmt --check .").exits(0);
    assert_eq!(folder.file("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_file_that_does_not_parse_is_untouched_and_the_others_are_formatted() {
    let folder = puzzle(UNTIDY).with("broken.puzzle", "state x=(");
    folder
        .wend("fmt lost.puzzle .")
        .exits(2)
        .complains("broken.puzzle")
        .complains("lost.puzzle");
    assert_eq!(folder.read("broken.puzzle"), b"state x=(");
    assert_eq!(folder.read("test.puzzle"), TIDY.as_bytes());
}

#[test]
fn standard_input_goes_to_standard_output() {
    wend_with_input("fmt -", UNTIDY).exits(0).prints(TIDY);
    wend_with_input("fmt -", TIDY).exits(0).prints(TIDY);
    wend_with_input("fmt -", "state x=(").exits(2).prints("");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for save in ways {
        let folder = puzzle("").with("test.puzzle", save(UNTIDY));
        folder.wend("fmt test.puzzle").exits(0);
        assert_eq!(folder.read("test.puzzle"), save(TIDY));
        folder.wend("fmt test.puzzle --check").exits(0);
    }
}

#[test]
fn a_label_rewrites_a_file_as_utf8_and_only_once() {
    for text in [UNTIDY, TIDY] {
        let folder = puzzle("").with("test.puzzle", encoding_rs::GB18030.encode(text).0);
        folder
            .wend("check test.puzzle")
            .exits(2)
            .complains("--encoding");
        folder
            .wend("fmt test.puzzle --encoding gb18030 --check")
            .exits(1);
        folder.wend("fmt test.puzzle --encoding gb18030").exits(0);
        assert_eq!(folder.read("test.puzzle"), TIDY.as_bytes());
        folder.wend("fmt test.puzzle --check").exits(0);
        folder
            .wend("fmt test.puzzle --encoding gb18030")
            .exits(2)
            .complains("well-formed UTF-8");
        assert_eq!(folder.read("test.puzzle"), TIDY.as_bytes());
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = puzzle(UNTIDY);
    let (file, link) = (folder.file("test.puzzle"), folder.file("link.puzzle"));
    symlink("test.puzzle", &link).unwrap();
    set_permissions(&file, Permissions::from_mode(0o440)).unwrap();
    folder
        .wend("fmt link.puzzle")
        .exits(2)
        .complains("read-only");
    assert_eq!(folder.read("test.puzzle"), UNTIDY.as_bytes());

    set_permissions(&file, Permissions::from_mode(0o664)).unwrap();
    folder.wend("fmt link.puzzle").exits(0);
    assert!(link.is_symlink());
    assert_eq!(folder.read("test.puzzle"), TIDY.as_bytes());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_hard_link_stays_one_file() {
    let folder = puzzle(UNTIDY);
    std::fs::hard_link(folder.file("test.puzzle"), folder.file("other")).unwrap();
    folder.wend("fmt test.puzzle").exits(0);
    assert_eq!(folder.read("other"), TIDY.as_bytes());
}
