//! The examples in `--help`, and what else is made from the flags: `wend completions` and `wend man`.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::Arguments;
use super::console::Console;
use super::status::Status;

/// By command. Tests run them in a folder that holds the gallery.
const EXAMPLES: &[(&str, &[&str])] = &[
    (
        "wend",
        &[
            "wend new demo                  # write a puzzle to start from",
            "wend solve demo.puzzle         # print its best solution",
            "wend examples                  # list the puzzles that come with Wend",
            "wend new tower --from hanoi    # copy one of them",
        ],
    ),
    (
        "solve",
        &[
            "wend solve maze.puzzle",
            "wend solve hanoi.puzzle --set discs=5 --print moves",
            "echo e2 e4 | wend solve knight.puzzle --input - --print path",
        ],
    ),
    (
        "explore",
        &[
            "wend explore pancakes.puzzle --set n=7",
            "wend explore knight.puzzle --print distances",
        ],
    ),
    (
        "check",
        &[
            "wend check maze.puzzle",
            "wend check maze.puzzle jugs.puzzle --deny-warnings",
        ],
    ),
    (
        "test",
        &[
            "wend test hanoi.puzzle",
            "wend test jugs.puzzle --max-time 10s",
            "echo e2 e4 | wend test knight.puzzle --input - --expect 'moves <= 6'",
        ],
    ),
    (
        "eval",
        &[
            "wend eval eight-puzzle.puzzle tile --set start=867254301",
            "wend eval knight.puzzle 'neighbours(knight, knight_moves)'",
        ],
    ),
    (
        "verify",
        &["wend verify knight.puzzle --set to=c2 a1-b3 b3-d4 d4-c2"],
    ),
    ("analyze", &["wend analyze missionaries.puzzle"]),
    (
        "generate",
        &[
            "wend generate knight.puzzle --vary to --maximize moves",
            "wend generate maze.puzzle --where 'moves >= 9 and solutions == 1' --take 3 > pack.txt",
        ],
    ),
    (
        "play",
        &[
            "wend play sokoban.puzzle",
            "wend play knight.puzzle --set to=d4",
        ],
    ),
    ("new", &["wend new first", "wend new boxes --from sokoban"]),
    ("examples", &["wend examples", "wend examples klotski"]),
    (
        "fmt",
        &[
            "wend fmt maze.puzzle",
            "wend fmt . --check",
            "wend fmt - < maze.puzzle",
        ],
    ),
    (
        "completions",
        &[
            "wend completions bash > wend.bash",
            "wend completions fish > wend.fish",
        ],
    ),
    ("man", &["wend man > wend.1"]),
];

/// The commands and flags, with their examples.
pub fn command() -> Command {
    with_examples(Arguments::command()).mut_subcommands(with_examples)
}

fn with_examples(command: Command) -> Command {
    let Some((_, lines)) = EXAMPLES
        .iter()
        .find(|(name, _)| *name == command.get_name())
    else {
        return command;
    };
    let rest = command.get_after_help().map(|it| format!("\n\n{it}"));
    let text = format!(
        "Examples:\n  {}{}",
        lines.join("\n  "),
        rest.unwrap_or_default()
    );
    command.after_help(text)
}

pub fn completions(shell: Shell, console: &Console) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "wend", &mut script);
    console.print(&String::from_utf8_lossy(&script));
    Status::Done
}

/// One page, with a section for each command.
pub fn man(console: &Console) -> Status {
    let mut wend = command().disable_help_subcommand(true);
    wend.build();
    let head = [Man::render_title, Man::render_name_section];
    let mut page = roff(&wend, &head) + &body(&wend);
    for command in wend.get_subcommands() {
        page += &format!(".SH \"WEND {}\"\n", command.get_name().to_uppercase());
        page += &body(command).replace("\n.SH ", "\n.SS ");
    }
    console.print(&page);
    Status::Done
}

fn body(command: &Command) -> String {
    let sections = [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    let mut text = roff(command, &sections);
    let remarks = command.get_after_help().map(ToString::to_string);
    for paragraph in remarks.iter().flat_map(|it| it.split("\n\n")) {
        let paragraph = paragraph
            .replace('\\', r"\e")
            .replace('-', r"\-")
            .replace('\'', r"\*(Aq");
        text += &match paragraph.split_once(":\n") {
            Some((heading, lines)) => {
                format!(".SH \"{}\"\n.nf\n{lines}\n.fi\n", heading.to_uppercase())
            }
            None => format!(".PP\n{paragraph}\n"),
        };
    }
    text
}

type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;

fn roff(command: &Command, sections: &[Section]) -> String {
    let (man, mut text) = (Man::new(command.clone()), Vec::new());
    for section in sections {
        section(&man, &mut text).expect("memory takes any write");
    }
    String::from_utf8_lossy(&text).into()
}
