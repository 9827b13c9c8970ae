use std::cell::RefCell;
use std::panic::{catch_unwind, resume_unwind};

use serde_json::{Value, json};

use crate::driver::gallery::{GALLERY, example};

thread_local! {
    static NOTICES: RefCell<Vec<Value>> = RefCell::default();
}

fn ask(query: Value) -> Value {
    let keep =
        |it: &str| NOTICES.with_borrow_mut(|all| all.push(serde_json::from_str(it).unwrap()));
    serde_json::from_str(&super::answer(&query.to_string(), keep).unwrap()).unwrap()
}

fn play(name: &str, moves: &[u64]) -> Value {
    let project = json!({"puzzle": example(name).unwrap()});
    ask(json!({"kind": "play", "project": project, "level": 0, "moves": moves}))
}

fn legal(state: &Value) -> Vec<&Value> {
    let choices = state["choices"].as_array().unwrap().iter();
    choices.filter(|it| it["objection"].is_null()).collect()
}

#[test]
fn places_count_utf16_units() {
    let puzzle = "# 😀 狼\nstate n = 1\nmove add { m += 1 }\ngoal n == 2\n";
    let units = Vec::from_iter(puzzle.encode_utf16());
    let text_of = |range: &Value| {
        let [from, to] = [0, 1].map(|it| range[it].as_u64().unwrap() as usize);
        String::from_utf16(&units[from..to]).unwrap()
    };
    let reading = ask(json!({"kind": "read", "project": {"puzzle": puzzle}}));
    assert_eq!(text_of(&reading["findings"][0]["range"]), "m");
    let highlights = reading["highlights"].as_array().unwrap().iter();
    let first = highlights
        .take(6)
        .map(|it| format!("{}: {}", text_of(&it[0]), it[1].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(first),
        [
            "# 😀 狼: comment",
            "state: keyword",
            "n: state",
            "1: number",
            "move: keyword",
            "add: rule"
        ]
    );
    for at in 0..units.len() + 2 {
        let hover = ask(json!({"kind": "hover", "project": {"puzzle": puzzle}, "at": at}));
        assert!(hover.is_null() || !text_of(&hover["range"]).is_empty());
    }
}

#[test]
fn a_used_file_is_found_among_those_given() {
    let run = |files: Value| {
        let project = json!({"puzzle": "use \"lib/rules.puzzle\"\ngoal n == 3", "files": files});
        ask(json!({"kind": "run", "project": project, "command": "solve"}))
    };
    assert!(
        run(json!({}))
            .as_str()
            .unwrap()
            .contains("no file `rules.puzzle`")
    );
    assert_eq!(
        run(json!({"rules.puzzle": "state n = 0\nmove add { n += 1 }"})),
        ""
    );
    let verdict = NOTICES.take()[0]["card"]["verdict"].to_string();
    assert!(verdict.contains("Solved in 3 moves"), "{verdict}");
}

#[test]
fn a_stopped_search_gives_the_best_that_it_had_sent() {
    let tiles = example("sliding-tiles").unwrap();
    let start = "17 1 20 9 16 2 22 19 14 5 15 21 0 3 24 23 18 13 12 7 10 8 6 4 11";
    let params = json!({"rows": "5", "cols": "5", "start": start});
    let stop_at_a_solution = |notice: &str| {
        if let Some(best) = serde_json::from_str::<Value>(notice).unwrap()["best"].as_str() {
            resume_unwind(Box::new(best.to_owned()));
        }
    };
    for rule in ["", "within 2000 moves"] {
        let puzzle = format!("{tiles}\n{rule}");
        let project = json!({"puzzle": puzzle, "params": params, "maxSeconds": 600});
        let mut query = json!({"kind": "run", "project": project, "command": "good"});
        let ended = catch_unwind(|| super::answer(&query.to_string(), stop_at_a_solution));
        let best = *ended.unwrap_err().downcast::<String>().unwrap();
        let cost = serde_json::from_str::<Value>(&best).unwrap()["cost"].take();
        query["stopped"] = json!({"finished": 0, "best": best});
        ask(query);
        let [card, page] = &NOTICES.take()[..] else {
            panic!("it searched again");
        };
        let verdict = card["card"]["verdict"].as_str().unwrap();
        assert!(
            verdict.contains(&format!("Solved in {cost} moves")),
            "{verdict}"
        );
        assert!(verdict.contains("there may be a better") && page["page"].is_string());
    }
}

#[test]
fn a_move_that_cannot_be_made_ends_the_list() {
    let start = play("sokoban", &[]);
    let first = legal(&start)[0]["place"].as_u64().unwrap();
    assert_eq!(
        play("sokoban", &[first, 99, first])["made"],
        json!(["step(up)"])
    );
    assert_eq!(play("sokoban", &[])["made"], json!([]));
}

/// The gesture of a move must show what the move then does.
#[test]
fn a_piece_arrives_where_its_gesture_takes_it() {
    for name in [
        "rush-hour",
        "sokoban",
        "peg-solitaire",
        "hanoi",
        "wolf-goat-cabbage",
        "eight-puzzle",
    ] {
        let start = play(name, &[]);
        assert!(!legal(&start).is_empty(), "{name}");
        for choice in legal(&start) {
            let after = play(name, &[choice["place"].as_u64().unwrap()]);
            let gestures = choice["gestures"].as_array().unwrap();
            assert!(!gestures.is_empty(), "{name}: {choice}");
            for gesture in gestures {
                let piece =
                    &start["position"]["pieces"][gesture["piece"].as_u64().unwrap() as usize];
                let is_there =
                    |it: &Value| it["at"] == gesture["to"] && it["markup"] == piece["markup"];
                let pieces = after["position"]["pieces"].as_array().unwrap();
                assert!(pieces.iter().any(is_there), "{name}: {choice}");
            }
        }
    }
}

#[test]
fn a_square_is_pressed_where_nothing_travels() {
    let start = play("lights-out", &[]);
    let mut squares = Vec::from_iter(legal(&start).iter().map(|it| it["gestures"].to_string()));
    assert!(
        squares
            .iter()
            .all(|it| it.matches("\"piece\":null").count() == 1)
    );
    squares.dedup();
    assert_eq!(squares.len(), legal(&start).len());
}

#[test]
fn colours_cover_the_gallery_in_order() {
    for (name, puzzle) in GALLERY {
        let reading = ask(json!({"kind": "read", "project": {"puzzle": puzzle}}));
        let ends = reading["highlights"].as_array().unwrap().iter();
        let ends = Vec::from_iter(ends.flat_map(|it| [0, 1].map(|end| it[0][end].as_u64())));
        assert!(ends.len() > 20 && ends.is_sorted(), "{name}");
    }
}
