//! "No solution" and `--explain`.

use insta::assert_snapshot;

use crate::support::{puzzle, wend};

#[test]
fn no_solution_says_what_stopped_each_move() {
    assert_snapshot!(
        wend("solve puzzles/missionaries.puzzle --case four")
            .exits(1)
            .out
    );
}

#[test]
fn the_nearest_state_is_drawn() {
    let folder = puzzle(
        "const maze = \"\"\"\n  S..#.\n  .#.#G\n\"\"\"
board like maze without '#'
state me = find(maze, 'S')
move step(d in orthogonal) { me += d }
goal maze[me] == 'G'",
    );
    assert_snapshot!(folder.wend("solve test.puzzle").exits(1).out);
}

#[test]
fn a_large_space_is_explained_from_a_stated_sample() {
    let folder = puzzle("state x: 0..200_000 = 0\nmove add { x += 1 }\ngoal x < 0");
    let ran = folder.wend("solve test.puzzle --algorithm bfs").exits(1);
    ran.says("All 200,001 reachable states")
        .says("in a sample of");
    let ran = folder.wend("solve test.puzzle").exits(1);
    ran.says("No values that the moves").says("in a sample of");
}

#[test]
fn a_bound_that_removed_moves_is_pointed_out() {
    let folder = puzzle(
        "state x: 0..7 = 1\nmove double { x *= 2 }\nmove back { x -= 1 }\ngoal x == 7 or x == 5",
    );
    let ran = folder.wend("solve test.puzzle --explain").exits(0);
    ran.says("the domain of `x`, `0..7` on line 1")
        .says("might give a shorter solution");
    assert!(!folder.wend("solve test.puzzle").out.contains("bound"));
}

#[test]
fn the_constraint_that_leaves_no_start_is_named() {
    let folder = puzzle(
        "state x: 0..5 = one of 0..1\nmove add { x += 1 }\nnever x < 2 because \"{x} is too few\"\ngoal x == 5",
    );
    folder
        .wend("solve test.puzzle")
        .exits(1)
        .says("0 is too few")
        .says("never x < 2");
    folder
        .wend("explore test.puzzle")
        .exits(0)
        .says("0 is too few");
    folder
        .wend("solve test.puzzle --print moves")
        .prints("-1\n")
        .complains("0 is too few");
}

#[test]
fn a_goal_that_a_trusted_unordered_hides_is_not_called_no_solution() {
    let folder = puzzle(
        "const size = [3, 5]
         state water: list[2] of 0..5 = 0
         unordered water
         move add(j in 0..1) { require water[j] < size[j]; water[j] += 1 }
         goal water == [0, 1]",
    );
    folder.wend("solve test.puzzle --print moves").prints("1\n");
    let ran = folder.wend("solve test.puzzle --trust").exits(2);
    ran.prints("")
        .complains("broken-promise")
        .complains("water = [0, 1]");
}

#[test]
fn a_path_that_a_false_unordered_spoils_is_not_called_a_bug() {
    let folder = puzzle(
        "state heap: list[2] of 0..3 = 0
         unordered heap
         move add(i in 0..1) { heap[i] += 1 }
         goal heap[0] == 2",
    );
    let ran = folder.wend("solve test.puzzle --all --trust");
    ran.exits(2).complains("broken-promise");
}
