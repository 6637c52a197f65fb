//! Searches that pz guides by itself, as a user sees them. `src/guidance/tests/` checks the tables state by state.

use serde_json::Value;

use crate::common::{self, Output};

fn tiles(side: usize, start: &str) -> String {
    format!(
        "param start = {start}
         const board = cells({side}, {side})
         state tile[c in board]: 0..<len(board) = start[c.row * {side} + c.col]
         move slide(d in orthogonal) {{
           let gap = find(tile, 0)
           require gap + d in board
           tile[gap], tile[gap + d] = tile[gap + d], 0
         }}
         goal values(tile) == list(0..<len(board))\n"
    )
}

const EIGHT: &str = "[8, 0, 6, 5, 4, 7, 2, 3, 1]";
/// Number 79 of Korf's instances, which takes 42 moves; and number 88, which takes 65.
const FIFTEEN: &str = "[0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15]";
const HARD_FIFTEEN: &str = "[15, 2, 12, 11, 14, 13, 9, 5, 1, 3, 8, 7, 0, 10, 6, 4]";
const MANHATTAN: &str = "sum(manhattan(c, list(board)[tile[c]]) for c in board if tile[c] != 0)";

const HANOI: &str = "
    state peg[d in 1..7]: 1..4 = 1
    move shift(d in 1..7, to in (1..4) - {peg[d]}) {
      require all(peg[smaller] not in {peg[d], to} for smaller in 1..<d)
      peg[d] = to
    }
    goal all(peg[d] == 4 for d in 1..7)";

const PANCAKES: &str = "
    state stack: list of 1..8 size 8 = [2, 4, 6, 8, 1, 5, 3, 7]
    move flip(k in 2..8) { stack = reversed(stack[0..<k]) + stack[k..<8] }
    goal stack == list(1..8)";

fn sokoban(goal: &str) -> String {
    format!(
        "const floor = cells(6, 6) - {{(2, 2), (3, 4)}}
         state player: floor = (0, 0)
         state boxes: set of floor = {{(1, 1), (1, 3), (3, 2), (4, 3)}}
         fn reach() = keys(distances(player, floor - boxes, orthogonal))
         move push(box in boxes, d in orthogonal) {{
           require box + d in floor - boxes and box - d in reach()
           boxes ^= {{box, box + d}}
           player = box
         }}
         goal {goal}\n"
    )
}

const CORNER: &str = "boxes == {(5, 5), (5, 4), (4, 5), (0, 5)}";

fn solve(source: &str, options: &[&str]) -> (Value, Output) {
    let output = common::run("solve", source, &[&["--json", "--stats"], options].concat());
    (
        output
            .json()
            .into_iter()
            .find(|line| line["status"].is_string())
            .unwrap_or_else(|| panic!("{}", output.stderr)),
        output,
    )
}

fn assert_says(output: &Output, words: &str) {
    let said = format!("{}{}", output.stdout, output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.contains(words), "`{words}` is not in:\n{}", output.stderr);
}

#[test]
fn astar_and_idastar_use_tables_and_give_the_solution_that_bfs_does() {
    let (eight, sokoban) = (tiles(3, EIGHT), sokoban(CORNER));
    let both = &["astar", "idastar"][..];
    for (source, searches) in [(&*eight, both), (PANCAKES, both), (HANOI, &both[..1]), (&sokoban, both)] {
        let (blind, output) = solve(source, &["--search", "bfs"]);
        assert!(!output.stderr.contains("guidance"), "{}", output.stderr);
        for search in searches {
            let (guided, output) = solve(source, &["--search", search]);
            assert_says(&output, "answered by:");
            assert_eq!((&guided["path"], &guided["optimal"]), (&blind["path"], &true.into()), "{search} on {source}");
            assert!(guided["visited"].as_u64() < blind["visited"].as_u64(), "{search} on {source}");
        }
    }
}

#[test]
fn auto_goes_beyond_blind_search_with_the_same_result_for_any_threads_or_memory() {
    let source = tiles(4, FIFTEEN);
    let (alone, output) = solve(&source, &["--threads", "1"]);
    assert_eq!((&alone["steps"], &alone["optimal"]), (&42.into(), &true.into()));
    assert_says(&output, "guidance: 48 rules over 16 pieces");
    assert_says(&output, "answered by: IDA*");
    assert_eq!(solve(&source, &["--threads", "3"]).0, alone);
    assert_eq!(solve(&source, &["--max-memory", "30M"]).0["path"], alone["path"]);
}

#[test]
fn a_short_search_is_left_alone() {
    let (_, output) = solve(&tiles(3, EIGHT), &[]);
    assert!(!output.stderr.contains("guidance"), "{}", output.stderr);
}

#[test]
fn a_batch_shares_tables_without_changing_a_solution() {
    let source = tiles(3, "[]").replace("param start = []", "input start: list of int size 9\ncases all");
    let boards = "8 0 6 5 4 7 2 3 1\n8 7 6 0 4 1 2 5 3\n7 2 4 5 0 6 8 3 1\n0 2 1 3 4 5 6 7 8\n8 0 6 5 4 7 2 3 1\n";
    let paths = |options: &[&str]| {
        let files = [("puzzle.pz", source.as_bytes()), ("boards.txt", boards.as_bytes())];
        // One run only: `visited` depends on which thread makes the tables first.
        let command = ["solve", "puzzle.pz", "boards.txt", "--json", "--engine", "auto"];
        let output = common::with_files(&files, &[&command, options].concat());
        output.json().iter().map(|result| (result["status"].clone(), result["path"].clone())).collect::<Vec<_>>()
    };
    let blind = paths(&["--search", "bfs"]);
    assert_eq!(blind.len(), 5);
    for threads in ["1", "2"] {
        assert_eq!(paths(&["--search", "idastar", "--threads", threads]), blind);
    }
}

#[test]
fn with_costs_it_is_the_fewest_steps_among_the_cheapest() {
    let source = PANCAKES.replace("stack[k..<8] }", "stack[k..<8]; cost (k + 1) // 3 }");
    let (blind, _) = solve(&source, &["--search", "dijkstra"]);
    for search in ["astar", "idastar"] {
        let (guided, output) = solve(&source, &["--search", search]);
        assert_says(&output, "answered by:");
        assert_eq!((&guided["cost"], &guided["steps"]), (&blind["cost"], &blind["steps"]));
    }
}

#[test]
fn many_starts_variants_and_bit_operations_give_what_bfs_does() {
    let any_top = PANCAKES.replace(
        "= [2, 4, 6, 8, 1, 5, 3, 7]",
        "= any of [[2, 4, 6, 8, 1, 5, 3, 7], [6, 2, 8, 4, 1, 7, 3, 5], [4, 7, 2, 5, 8, 1, 6, 3]]",
    );
    let anywhere = sokoban(CORNER).replace("floor = (0, 0)", "floor = any of {(5, 5), (0, 0), (2, 3)}");
    let nibbles = "state low: 0..1023 = 0\nstate high: 0..63 = 1
        move flip(i in 0..8) { low ^= 3 << i; high = high >> 1 | (high & 1) << 5 }
        move mix { high ^= 5 }
        goal popcount(low) == 10 and high == 13";
    let variant = ["--goal", "stack[0..5] == [8, 7, 6, 5, 4, 3]", "--avoid", "stack[7] == 3"];
    let cases = [(&*any_top, &[][..]), (&anywhere, &[]), (nibbles, &[]), (PANCAKES, &variant)];
    for (source, options) in cases {
        let (blind, _) = solve(source, &[options, &["--search", "bfs"]].concat());
        let (guided, output) = solve(source, &[options, &["--search", "astar"]].concat());
        assert_says(&output, "answered by:");
        assert_eq!((&guided["start"], &guided["path"]), (&blind["start"], &blind["path"]), "{source}");
        assert_eq!(blind["status"], "solved", "{source}");
    }
}

#[test]
fn a_canonical_that_the_moves_could_not_make_does_not_mislead_the_tables() {
    let source = "
        state lane: list of 0..9 size 4 = [0, 0, 0, 0]
        state is_mirrored: bool = false
        move add(i in 0..3) { require lane[i] < 9; lane[i] += 1 }
        canonical { lane = reversed(lane) if lane < reversed(lane) else lane; is_mirrored = lane[0] > 2 }
        assert sum(lane) < 99
        goal lane == [9, 9, 9, 9]";
    let (found, output) = solve(source, &["--search", "astar"]);
    assert_says(&output, "only A* forwards can use them, because an `assert` reads the state (line 6)");
    assert_eq!(found["steps"], 36);
}

#[test]
fn no_solution_is_proved_without_visiting_every_state() {
    let swapped = tiles(4, "[0, 2, 1] + list(3..15)");
    for (source, search) in [
        (&swapped, "idastar"),
        (&swapped, "greedy"),
        (&sokoban("boxes <= cells(1, 6) - {(0, 0), (0, 1), (0, 2)}"), "astar"),
    ] {
        let (found, _) = solve(&format!("{source}move idle {{ require false }}"), &["--search", search]);
        assert_eq!((&found["status"], &found["never_fired"]), (&"unsolvable".into(), &Value::Array(Vec::new())));
    }
    assert_says(&common::run("solve", &swapped, &["--search", "astar"]), "No solution: proved");
}

#[test]
fn stats_say_why_a_puzzle_does_not_fit() {
    let cases = [
        (
            "state xs: list of 0..3 max 6 = []\nmove put(x in 0..3) { require len(xs) < 6; xs += [x] }\ngoal xs == [3] * 6",
            "`xs` holds a list whose length varies (line 1)",
        ),
        (
            "state n: 0..9999 = 0\nmove up { n += 1; require n < 9999 }\ngoal n == 5000",
            "`n` has more than 1,024 values (line 1); leave out of the domains any values that cannot occur",
        ),
        (
            "state at: cells(60, 60) = (0, 0)\nmove go(d in orthogonal) { at += d; require at in cells(60, 60) }\ngoal at == (59, 59)",
            "`at` has more than 1,024 values (line 1); write an `estimate`",
        ),
        (
            "state row: list of 0..7 size 8 = list(0..7)
             move flip(k in 2..8) { row = reversed(row[0..<k]) + row[k..<8] }
             goal max(abs(row[i] - [2, 0, 5, 7, 1, 4, 6, 3][i]) for i in 0..7) == 0",
            "the goal reads too many entries at once (line 3); compare the entries one by one",
        ),
        (
            "state a: 0..99 = 0\nstate b: 0..99 = 0\nmove right { a += 1 }\nmove up { b += 1; require b < 99 }\ngoal a == 30 and b == 30",
            "it could not be shown that no state meets an error (line 3)",
        ),
    ];
    for (source, reason) in cases {
        let (found, output) = solve(source, &["--search", "astar"]);
        assert_eq!(found["status"], "solved");
        assert_says(&output, &format!("guidance: none, because {reason}"));
    }
}

#[test]
fn a_condition_that_will_not_split_is_dropped_from_the_rules_but_not_from_the_search() {
    let source = PANCAKES.replace("stack[k..<8] }", "stack[k..<8]; require sum(stack[i] * i for i in 0..7) % 5 != 0 }");
    let (guided, output) = solve(&source, &["--search", "astar"]);
    assert_says(&output, "a condition reads too much of the state (line 3)");
    assert_eq!(guided["path"], solve(&source, &["--search", "bfs"]).0["path"]);
}

#[test]
fn a_goal_that_says_sorted_fits_at_any_size() {
    for goal in ["stack == sorted(stack)", "all(stack[i] <= stack[i + 1] for i in 0..10)"] {
        let source = format!(
            "state stack: list of 0..11 size 12 = [3, 7, 1, 11, 5, 0, 9, 2, 10, 4, 8, 6]
             move flip(k in 2..12) {{ stack = reversed(stack[0..<k]) + stack[k..<12] }}\ngoal {goal}"
        );
        let (found, output) = solve(&source, &["--search", "idastar"]);
        assert_says(&output, "guidance: 11 rules over 12 pieces tables:");
        assert_eq!(found["status"], "solved");
    }
}

#[test]
fn a_limit_gives_the_bound_that_was_proved_and_suggests_greedy() {
    let (found, output) = solve(&tiles(4, HARD_FIFTEEN), &["--search", "idastar", "--max-states", "200000"]);
    assert_eq!((output.status, &found["status"]), (3, &"unknown".into()));
    let bound = output.stdout.clone() + &output.stderr;
    let bound: u32 = bound.split("at least ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((43..=65).contains(&bound), "{bound}");
    assert_says(&output, "`--search greedy`");
}

#[test]
fn greedy_finds_some_solution_by_tables_by_any_estimate_or_by_the_goal() {
    let hard = tiles(4, HARD_FIFTEEN);
    let overestimated = format!("{hard}estimate 5 * {MANHATTAN} + 1\nsearch greedy");
    let stacks = "
        state piles: list of (list of 0..8 max 9) size 3 = [[4, 0, 7, 2, 8, 5, 1, 6, 3], [], []]
        move shift(from in 0..2, to in (0..2) - {from}) {
          require piles[from] != []
          piles[to] += [last(piles[from])]
          piles[from] = drop_last(piles[from])
        }
        goal piles[2] == list(0..8)";
    let greedy = &["--search", "greedy"][..];
    for (source, options, how) in
        [(&*hard, greedy, "tables:"), (&overestimated, &[], "by the `estimate`"), (stacks, greedy, "novel")]
    {
        let (found, output) = solve(source, options);
        assert_eq!((&found["status"], &found["optimal"]), (&"solved".into(), &false.into()));
        assert!(found["steps"].as_u64() < Some(200), "{}", found["steps"]);
        assert_says(&output, how);
    }
}

#[test]
fn a_weight_bounds_the_cost() {
    let written = format!("{}estimate {MANHATTAN}", tiles(4, FIFTEEN));
    for source in [tiles(4, FIFTEEN), written] {
        for (weight, most) in [("1.25", 52), ("3", 126)] {
            let (found, _) = solve(&source, &["--weight", weight]);
            assert!(
                (42..=most).contains(&found["steps"].as_u64().unwrap()) && found["optimal"] == false,
                "{}",
                found["steps"]
            );
        }
    }
    assert_eq!(solve(PANCAKES, &["--weight", "1"]).0["optimal"], true);
    for options in [&["--weight", "0.5"][..], &["--weight", "nan"], &["--weight", "2", "--search", "bfs"]] {
        assert_eq!(common::run("solve", PANCAKES, options).status, 2, "{options:?}");
    }
}

#[test]
fn an_estimate_that_is_not_a_bound_is_still_an_error_beside_tables() {
    // It is too high only near the goal, which the plain search does not come to.
    let source = format!("{}estimate 2 * int({MANHATTAN} == 1)", tiles(3, EIGHT));
    for options in [&["--search", "astar"][..], &["--weight", "2"]] {
        let output = common::run("solve", &source, options);
        assert_eq!(output.status, 1, "{}", output.stdout);
        ["bad_estimate", "greedy", "--weight"].iter().for_each(|words| assert_says(&output, words));
    }
}

#[test]
fn puzzles_that_the_rules_could_mistake_get_the_right_answer() {
    for (name, search, answer) in [
        ("walk_stays_auto", "auto", "192\n"),
        ("walk_stays", "astar", "102\n"),
        ("walk_stays_selfcheck", "astar", ""),
        ("sorted_sets", "greedy", "301\n"),
        ("far_cell", "greedy", "301\n"),
    ] {
        let file = format!("tests/guided/{name}.pz");
        let solve = |search| common::pz(&["solve", &file, "--answer", "--stats", "--search", search]);
        let expected = if answer.is_empty() { solve("dijkstra").stdout } else { answer.into() };
        let output = solve(search);
        assert_eq!(output.stdout, expected, "{name}");
        assert!(!output.stderr.contains("fault in pz"), "{name}: {}", output.stderr);
    }
}
