//! An error's advice, followed on the file that drew it.

use crate::common::{Output, run, with_files};

/// The output's errors hold this, wherever their lines are broken.
#[track_caller]
fn says(output: &Output, advice: &str) {
    let words: Vec<&str> = output.stderr.split_whitespace().collect();
    assert!(output.status == 1 && words.join(" ").contains(advice), "{}", output.stderr);
}

#[track_caller]
fn answer(source: &str) -> String {
    let output = run("solve", source, &["--answer"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout.trim().to_owned()
}

#[test]
fn a_move_that_ends_early_is_led_to_rewrites_that_keep_it() {
    let puzzle = |code: &str| format!("state x: 0..9 = 0\n{code}\ngoal x == 3\nanswer steps");
    for exit in ["return", "break"] {
        let early = run("check", &puzzle(&format!("move up {{ x += 1; if x == 1 {{ {exit} }}; x += 1 }}")), &[]);
        says(&early, "put it in the `else` of an `if`; or move these lines to a `proc`");
    }
    assert_eq!(answer(&puzzle("move up { x += 1; if x == 1 { } else { x += 1 } }")), "2");
    assert_eq!(answer(&puzzle("proc climb() { x += 1; if x == 1 { return }; x += 1 }\nmove up { climb() }")), "2");
}

#[test]
fn inputs_of_different_types_are_led_to_a_named_tuple() {
    let solve = |source: &str, input: &str| {
        with_files(&[("a.pz", source.as_bytes()), ("in", input.as_bytes())], &["solve", "a.pz", "in", "--answer"])
    };
    let tuple = "input line: (a: text, b: int) like \"{} is {}\"";
    says(&solve("input a: text, b: int like \"{} is {}\"\nanswer b", "Bo is 3"), tuple);
    assert_eq!(solve(&format!("{tuple}\nanswer line.a * line.b"), "Bo is 3").stdout, "BoBoBo\n");
    says(&solve("input a: text, b: int\nanswer b", "Bo\n3"), "give each an `input` of its own");
    assert_eq!(solve("input a: text\ninput b: int\nanswer a * b", "Bo\n3").stdout, "BoBoBo\n");
}

#[test]
fn a_misspelt_proc_is_named() {
    let puzzle = |keyword: &str, called: &str| {
        format!(
            "state x: 0..9 = 0\nconst paid = 1\n{keyword} pay(n) {{ x += n }}\nmove up {{ {called}(paid) }}\n\
             goal x == 2\nanswer steps"
        )
    };
    says(&run("check", &puzzle("porc", "pay"), &[]), "did you mean `proc`?");
    // The first is as near to the keyword `say`, and the second to the built-in `pad`.
    for slip in ["day", "pax", "pya"] {
        says(&run("check", &puzzle("proc", slip), &[]), "did you mean `pay`?");
    }
    says(&run("check", &puzzle("proc", "pay_up"), &[]), "or call `pay`");
    assert_eq!(answer(&puzzle("proc", "pay")), "2");
}

#[test]
fn verify_says_what_it_can_do_without_a_goal() {
    let source = "state x: 0..3 = 0\nmove up { require x < 3; x += 1 }\nanswer len(reached)";
    let verify = |source: &str, moves: &str, options: &[&str]| {
        let files = [("a.pz", source.as_bytes()), ("moves", moves.as_bytes())];
        with_files(&files, &[&["verify", "a.pz", "--moves", "moves"], options].concat())
    };
    for options in [&[][..], &["--json"]] {
        let refused = verify(source, &run("solve", source, options).stdout, &[]);
        says(&refused, "this puzzle has no `goal`, so its output has no moves to verify");
    }
    let goal = ["--goal", "x == 2"];
    let solved = verify(source, &run("solve", source, &goal).stdout, &goal);
    assert_eq!(solved.stdout, "Valid: 2 legal moves, at a cost of 2; the goal is reached.\n");
    let by_hand = verify(source, "up\nup\n", &[]);
    assert!(by_hand.status == 0 && by_hand.stdout.contains("where they end is not checked"), "{}", by_hand.stdout);
    says(&verify("answer 3", "up", &[]), "it declares no `move` at all");
}

#[test]
fn what_is_no_graph_is_led_to_one() {
    let cases = [
        ("[(0, 1), (1, 2)]", "group(roads)", "{0: 0, 1: 1, 2: 2}"),
        ("{(0, 1), (1, 2)}", "group(roads)", "{0: 0, 1: 1, 2: 2}"),
        ("[(0, 1, 5), (1, 2, 6)]", "group((a, (b, length)) for (a, b, length) in roads)", "{0: 0, 1: 5, 2: 11}"),
        ("[[1], [2], []]", "{i: roads[i] for i in keys(roads)}", "{0: 0, 1: 1, 2: 2}"),
    ];
    for (roads, graph, distances) in cases {
        let puzzle = |graph: &str| format!("const roads = {roads}\nanswer text(distances(0, {graph}))");
        says(&run("check", &puzzle("roads"), &[]), graph);
        assert_eq!(answer(&puzzle(graph)), distances);
    }
    for grid in ["grid('..')", "cells(1, 2)"] {
        let forgot = run("check", &format!("answer len(distances((0, 0), {grid}))"), &[]);
        says(&forgot, "`distances(from, cells, orthogonal)`");
    }
}
