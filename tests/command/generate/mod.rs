//! `wend generate`: its packs, its searches and its refusals.

mod brute_force;
mod families;

use serde_json::json;

use crate::support::{Folder, puzzle, run, wend};

/// Makes a pack, and solves it with the puzzle alone. Gives its text.
#[track_caller]
fn read_back(folder: &Folder, flags: &str) -> String {
    let made = folder.wend(&format!("generate test.puzzle {flags}"));
    assert!(
        made.out.contains("; Title: Level 1 ("),
        "{flags}\n{}",
        made.err
    );
    let solved = run(
        folder.command("solve test.puzzle --input - --count --json"),
        &made.out,
    )
    .exits(0);
    assert_eq!(
        solved.objects().len(),
        made.out.matches("; Title: ").count()
    );
    let mut easiest = 0;
    for level in solved.objects() {
        let title = level["title"].as_str().unwrap().replace(',', "");
        let solutions = level["solutions"].as_str().unwrap();
        let moves = format!("{} move", level["moves"]);
        assert!(
            title.contains(&format!("({moves}")) || title.contains(&format!(" {moves}")),
            "{level}"
        );
        assert!(title.contains(&format!(" {solutions} solution")), "{level}");
        let cost = level["cost"].as_u64().unwrap();
        assert!(
            std::mem::replace(&mut easiest, cost) <= cost,
            "{}",
            made.out
        );
    }
    made.out
}

fn example(name: &str) -> Folder {
    puzzle(&wend(&format!("examples {name}")).out)
}

#[test]
fn levels_of_the_gallery_read_back_with_their_figures() {
    let cases = [
        ("sokoban", ""),
        ("maze", ""),
        ("bloxorz", ""),
        ("ricochet", ""),
        ("theseus", ""),
        ("rover", ""),
        ("knight", "--vary from,to"),
        ("jugs", "--vary size"),
        (
            "inglenook",
            "--vary start --set `start=[\"abc\", \"d\", \"\"]` --set wanted=cab",
        ),
        (
            "water-sort",
            "--vary start --set height=2 --set `start=[\"ab\", \"ba\", \"\"]`",
        ),
        ("pancakes", "--vary start --set n=4"),
        ("blocks", "--vary start"),
        ("prisoners", "--vary guard"),
        ("links", "--vary from"),
        ("lights-out", "--vary start --set size=2"),
        ("sliding-tiles", "--vary start --set size=2"),
        (
            "rush-hour",
            "--set lot=ooooooooooBoAAooBooooooooooooooCCooo",
        ),
    ];
    for (name, flags) in cases {
        read_back(
            &example(name),
            &format!("{flags} --take 3 --max-states 4000"),
        );
    }
}

#[test]
fn each_kind_of_input_reads_its_pack() {
    let inputs = [
        ("input far, jumps", "3\n"),
        ("input \"to {far} by {jumps}\"", "to 3 by "),
        (
            "input far, jumps each \"jump {n}\" { comment \";\", \"(\" }",
            "jump 2\n",
        ),
        (
            "input far, jumps { title \"Level {n}\" below; header \"v{_}\" }",
            "3\n",
        ),
        ("input far, jumps { notes }", "3\n"),
        ("input far, jumps[2] until far == 0", "3\n"),
        ("input jumps", "; Input: far\n"),
        ("input \"{file(jumps)} {far}\"", "; Input: far\n"),
        ("", "; Input: far\n"),
    ];
    for (input, part) in inputs {
        let text = format!(
            "param far: 1..4 = 1\nparam jumps = [1, 2]\n{input}
            state at: 0..9 = 0\nmove jump(n in jumps) {{ at += n }}\ngoal at == far"
        );
        let pack = read_back(&puzzle(&text), "--vary far --where solvable");
        assert!(
            pack.contains(part) && pack.contains("Level 4"),
            "{input}\n{pack}"
        );
    }
}

#[test]
fn a_pack_names_what_was_set_beside_the_level() {
    let pack = read_back(&example("pancakes"), "--vary start --set n=3");
    assert_eq!(
        pack,
        "; Input: n, start\n\n; Title: Level 1 (3 moves, 2 solutions)\n3\n1 3 2\n"
    );
    let folder = example("pancakes");
    let solve = folder.command("solve test.puzzle --input - --print moves");
    run(solve, &format!("\n \n{pack}")).prints("3\n");
    let ran = run(
        example("pancakes").command("solve test.puzzle --input -"),
        "; Input: strat\n1 2",
    );
    ran.exits(2).complains("did you mean `start`");
}

#[test]
fn a_picture_that_ends_in_spaces_keeps_them() {
    let text = "param level = \"\"\"\n  S G\n\"\"\"\nboard like level\ninput level
        state me = find(level, 'S')\nmove step(d in orthogonal) { me += d }\ngoal level[me] == 'G'";
    let pack = read_back(&puzzle(text), "--where solvable");
    assert_eq!(pack.matches("Title").count(), 3, "{pack}");
}

#[test]
fn relabellings_appear_once() {
    let start = r#"`start=["ab", "bc", "ca", ""]`"#;
    let flags = format!("--vary start --set height=2 --set {start} --where solvable");
    // They are aa bb cc, aa bc bc, aa bc cb, ab bc ca and ab bc ac.
    let pack = read_back(&example("water-sort"), &flags);
    assert_eq!(pack.matches("Title").count(), 5, "{pack}");
}

const ROOM: &str = "#######\n#@ $  #\n# #   #\n#  $. #\n# .#  #\n#######\n";

#[test]
fn a_seed_gives_the_same_levels_on_any_threads() {
    let folder = example("sokoban").with("room", ROOM);
    let pack = |flags: &str| {
        read_back(
            &folder,
            &format!("--input room --take 4 --max-states 150k {flags}"),
        )
    };
    let first = pack("--seed 1 --threads 1");
    assert_eq!(first, pack("--seed 1 --threads 3"));
    assert_ne!(first, pack("--seed 2 --threads 1"));
    assert_eq!(first.matches("#######\n#").count(), 4, "{first}");
}

#[test]
fn a_local_search_stops_once_it_has_enough() {
    let flags =
        "generate test.puzzle --input room --where `moves >= 14` --take 2 --max-states 5M --json";
    let ran = example("sokoban").with("room", ROOM).wend(flags).exits(0);
    let ran = ran
        .has_fields(json!({"status": "complete", "method": "local-search", "exhaustive": false}));
    let levels = ran.objects()[0]["levels"].as_array().unwrap().clone();
    assert!(levels.len() == 2 && levels.iter().all(|it| it["moves"].as_u64() >= Some(14)));
}

#[test]
fn nothing_is_the_best_while_a_candidate_was_cut_off() {
    let text = "param far: 1..40 = 1\nstate at = 0\nmove step { at += 1 }\ngoal at == far";
    let ran = puzzle(text)
        .wend("generate test.puzzle --budget 20")
        .exits(0);
    let ran = ran
        .complains("Nothing is known of")
        .complains("there may be better");
    assert!(!ran.err.contains("the best there is"));
    let ran = puzzle(text).wend("generate test.puzzle --budget 20 --where `moves > 30`");
    ran.exits(3).prints("").complains("there may be one");
    let ran = puzzle(text).wend("generate test.puzzle --max-moves 9");
    ran.complains("It may go 9 moves deep: `--max-moves`");
    let ran = puzzle(text).wend("generate test.puzzle").exits(0);
    ran.complains("`moves` is 40, which is the best there is");
    puzzle(text)
        .wend("generate test.puzzle --where `moves > 40`")
        .exits(1);
}

#[test]
fn the_given_level_is_graded_before_any_far_larger_one() {
    let flags =
        "generate test.puzzle --vary discs --set discs=3 --where `moves == 7` --take 1 --json";
    let ran = example("hanoi")
        .wend(&format!("{flags} --max-states 100k"))
        .exits(0);
    let pack = &ran.objects()[0];
    assert_eq!(pack["levels"][0]["params"], json!({"discs": "3"}));
    assert_eq!(pack["cut_off"], 0);
}

#[test]
fn the_criteria_may_read_the_level_and_any_result() {
    let folder = example("pancakes");
    let ran = folder.wend("generate test.puzzle --vary start --set n=4 --minimize `10 * start[0] - moves` --where `start[3] == 2`");
    ran.says("10 * start[0] - moves = 7)\n4\n1 ")
        .complains("the best there is");
    let ran = folder.wend("generate test.puzzle --vary start --set n=3 --where `path == [\"flip(2)\"] and states == 6`");
    ran.says("(1 move, 1 solution, 6 states)\n3\n2 1 3\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_so_far() {
    use std::io::Read;
    let folder = example("sokoban").with("room", ROOM);
    // It may come before the first level is found, and is then tried again later.
    let interrupted = |tenths: u64| {
        let mut command = folder.command("generate test.puzzle --input room --max-states 1M --max-time 1h --where `moves > 9` --take 9999");
        let mut child = command
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100 * tenths));
        crate::support::signal("INT", child.id());
        let mut pack = String::new();
        child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut pack)
            .unwrap();
        (child.wait().unwrap().code() == Some(3) && !pack.is_empty()).then_some(pack)
    };
    let pack = [5, 20, 80].into_iter().find_map(interrupted).unwrap();
    run(
        folder.command("test test.puzzle --input - --expect `moves > 9`"),
        &pack,
    )
    .exits(0);
}

#[test]
fn what_cannot_be_varied_is_refused() {
    let refusals = [
        ("jugs", "", "choose with `--vary`, among `size`, `wanted`"),
        (
            "jugs",
            "--vary wanted",
            "nothing says what else `wanted` may be",
        ),
        ("jugs", "--vary sise", "did you mean `size`"),
        ("knight", "--vary to --minimal", "there are none"),
        ("wolf-goat-cabbage", "", "no param to vary"),
        ("maze", "--where moves", "`--where` needs a bool"),
        ("maze", "--maximize solvable", "`--maximize` needs an int"),
        ("maze", "--algorithm dfs", "takes any solution"),
        (
            "maze",
            "--where `path[99] == \"\"`",
            "in one of the candidates",
        ),
        ("maze", "--take 0", "--take"),
        ("maze", "--after x", "--after"),
    ];
    for (name, flags, message) in refusals {
        wend(&format!("generate puzzles/{name}.puzzle {flags}"))
            .exits(2)
            .complains(message);
    }
}
