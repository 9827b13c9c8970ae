//! Solutions that need not be optimal, as users meet them.

use serde_json::json;

use crate::support::{puzzle, wend, wend_with_input};

/// Korf's instance 1, whose published length is 57.
const FIFTEEN: &str =
    "puzzles/sliding-tiles.puzzle --set start=14,13,15,7,11,12,9,5,6,0,2,1,4,8,10,3";

/// No exact search gets far, and nothing is derived, but counting up is a solution.
const COUNTERS: &str = "
    state xs: list[12] of 0..40 = 0
    move raise(i in 0..11) { xs[i] += 1 }
    move shuffle { xs = sorted(xs) }
    goal sum(x * x for x in xs) == 12 * 1600
";

#[test]
fn a_good_solution_is_legal_and_comes_with_its_bound() {
    let ran = wend(&format!("solve {FIFTEEN} --good --max-states 300k --json")).exits(0);
    let object = &ran
        .has_fields(json!({"status": "solved", "optimal": "no"}))
        .objects()[0];
    let [moves, bound] = ["moves", "lower_bound"].map(|it| object[it].as_u64().unwrap());
    assert!(
        (41..=57).contains(&bound) && (57..80).contains(&moves),
        "{object}"
    );
    let path = object["path"].as_array().unwrap().iter();
    let labels = Vec::from_iter(path.map(|it| it.as_str().unwrap())).join("\n");
    wend_with_input(
        &format!("verify {FIFTEEN} --moves - --max-states 10"),
        &labels,
    )
    .exits(0);
}

#[test]
fn a_limit_on_states_makes_it_repeat_on_any_threads() {
    let output = |threads| {
        wend(&format!(
            "solve {FIFTEEN} --good --max-states 200k --json --threads {threads}"
        ))
        .out
    };
    assert_eq!(output(1), output(3));
}

#[test]
fn what_is_proved_is_said_as_plain_solve_says_it() {
    for subject in [
        "jugs.puzzle",
        "missionaries.puzzle --case four",
        "bridge-and-torch.puzzle",
    ] {
        let [plain, good] =
            ["", "--good"].map(|it| wend(&format!("solve puzzles/{subject} --json {it}")).out);
        assert_eq!(plain, good);
    }
}

#[test]
fn every_instance_of_a_batch_gets_a_solution() {
    let starts = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n";
    let line = "solve puzzles/sliding-tiles.puzzle --input - --good --max-states 150k --json";
    let objects = wend_with_input(line, starts).exits(0).objects();
    assert!(objects.len() == 2 && objects.iter().all(|it| it["status"] == "solved"));
}

#[test]
fn a_scrambled_cube_is_restored_in_stages() {
    let scramble = "D2 F' R U2 B L' D R2 F U' L2 B' D' R F2 U B2 L D2 F R' U2 L B D' F2";
    let line = "solve puzzles/cube.puzzle --input - --good --max-states 400k --json --stats";
    let ran = wend_with_input(line, scramble)
        .exits(0)
        .complains("subgroups");
    assert!(ran.objects()[0]["moves"].as_u64().unwrap() <= 60);
}

#[test]
fn an_objective_is_improved_and_not_called_the_best() {
    let text = "
        state packed: set of 0..39 = {}
        move pack(i in (0..39) - packed) { packed |= {i} }
        always len(packed) <= 20
        maximize sum(packed)";
    let ran = puzzle(text)
        .wend("solve test.puzzle --good --max-states 100k")
        .exits(0);
    ran.says("The best value found is 590")
        .says("there may be a better one");
}

#[test]
fn without_a_solution_at_the_limit_nothing_is_claimed() {
    let text = "state x = 0; move add(k in 1..3) { x = (x * 31 + k) % 1000000007 }; goal x < 0";
    let ran = puzzle(text)
        .wend("solve test.puzzle --good --max-states 50k")
        .exits(3);
    assert!(!ran.says("it is not known whether").out.contains("--good"));
}

#[test]
fn a_preference_changes_no_exact_answer() {
    let text = std::fs::read_to_string("puzzles/jugs.puzzle").unwrap();
    let [plain, preferring] = ["", "prefer 1 / 0"].map(|it| {
        puzzle(&format!("{text}\n{it}"))
            .wend("solve test.puzzle --json --count")
            .out
    });
    assert_eq!(plain, preferring);
}

#[test]
fn a_preference_leads_where_the_goal_does_not() {
    let text = "
        const secret = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7]
        state tried: list[0..14] of 0..9 = []
        move type(digit in 0..9) { tried += [digit] }
        def opens { return join(tried) == join(secret) }
        goal opens
    ";
    let line = "solve test.puzzle --good --max-states 40k --print moves";
    puzzle(text).wend(line).exits(3);
    let preferring = format!("{text}\nprefer count(a != b for (a, b) in zip(tried, secret))");
    puzzle(&preferring).wend(line).prints("14\n");
}

#[test]
#[ignore = "slow"]
fn a_long_search_that_stops_shows_its_best_so_far() {
    let folder = puzzle(COUNTERS);
    let ran = folder
        .wend("solve test.puzzle --max-states 2M --json")
        .exits(3);
    let object = &ran
        .has_fields(json!({"status": "limit", "path": null}))
        .objects()[0];
    assert!(
        object["best_so_far"]["moves"].as_u64().unwrap() >= 480,
        "{object}"
    );
    folder
        .wend("solve test.puzzle --max-states 2M")
        .exits(3)
        .says("not proved optimal")
        .says("--good");
    folder
        .wend("solve test.puzzle --max-states 2M --print moves")
        .exits(3)
        .prints("");
    let without = folder.wend("solve test.puzzle --max-states 2M --json --without best-so-far");
    assert!(!without.out.contains("best_so_far"));
}

#[test]
fn lights_out_needs_no_search() {
    // OEIS A075464 gives 33 presses.
    wend("solve puzzles/lights-out.puzzle --set size=7 --print moves").prints("33\n");
}
