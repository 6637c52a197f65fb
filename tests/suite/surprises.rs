//! Results that are right but easy to misread, and what pz says of them.

use crate::common::{Output, pz_in, run, with_files};

const FLIGHTS: &str = "input flights: list of (int, int) = [(0, 1), (0, 1), (1, 2)]\nstate at: 0..9 = 0\n\
                       move fly(f in flights) { require f[0] == at; at = f[1] }\ngoal at == 2\n";

const LADDER: &str = "state x: 0..5 = any of 0..4\nmove climb { x += 1; require x <= 5 }\ngoal x == 5\nshow text(x)\n";

/// The count, and how often it was warned of.
fn count(source: &str) -> (String, usize) {
    let output = run("solve", source, &["--count", "--answer"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    (output.stdout.trim().to_owned(), warnings(&output))
}

fn warnings(output: &Output) -> usize {
    output.stderr.matches("pz::repeated_choice").count()
}

#[test]
fn a_count_that_meets_a_repeated_item_warns_and_both_rewrites_work() {
    let output = run("solve", FLIGHTS, &["--count", "--json"]);
    assert!(output.stderr.contains("i in keys(flights)") && output.stderr.contains("(0, 1)"), "{}", output.stderr);
    assert_eq!(output.json().len(), 1);
    assert_eq!(count(FLIGHTS), ("1".into(), 1));
    assert_eq!(
        count(&FLIGHTS.replace("f in flights) {", "i in keys(flights)) { let f = flights[i];")),
        ("2".into(), 0)
    );
    assert_eq!(count(&FLIGHTS.replace("f in flights", "f in set(flights)")), ("1".into(), 0));
}

#[test]
fn every_way_to_count_warns_once() {
    assert_eq!(warnings(&run("solve", FLIGHTS, &["--all"])), 1);
    assert_eq!(warnings(&run("solve", FLIGHTS, &["--table", "solutions"])), 1);
    let tests = format!("{FLIGHTS}test expect solutions == 1\ntest expect solutions < 2");
    assert_eq!(warnings(&run("test", &tests, &[])), 1);
    assert_eq!(warnings(&run("generate", FLIGHTS, &["--where", "solutions == 1"])), 1);
    let batch = format!("{FLIGHTS}cases all\nanswer solutions");
    let cases = b"[(0, 2)]\n[(0, 2), (0, 2)]\n[(0, 1), (1, 2), (1, 2)]\n";
    let output = with_files(&[("a.pz", batch.as_bytes()), ("in", cases)], &["solve", "a.pz", "in", "--answer"]);
    assert_eq!((output.stdout.as_str(), warnings(&output)), ("1\n1\n1\n", 1));
}

#[test]
fn a_repeat_is_found_under_any_aim_and_in_a_list_that_varies() {
    assert_eq!(count(&FLIGHTS.replace("at = f[1]", "at = f[1]; gain 1")).1, 1);
    assert_eq!(count(&FLIGHTS.replace("goal at == 2", "maximise at")).1, 1);
    let varying = "state at: 0..9 = 0\nmove hop(a in 1..1, by in [a, at]) { at += by; require at <= 9 }\n";
    assert_eq!(count(&format!("{varying}goal at == 1")), ("1".into(), 0));
    assert_eq!(count(&format!("{varying}goal at == 2")), ("1".into(), 1));
    let letters = "state is_done: bool = false\nmove pick(c in \"aab\") { is_done = c == \"a\" }\ngoal is_done";
    assert_eq!(count(letters), ("1".into(), 1));
    assert_eq!(
        count(&letters.replace("c in \"aab\") {", "i in keys(list(\"aab\"))) { let c = \"aab\"[i];")),
        ("2".into(), 0)
    );
    assert_eq!(count(&letters.replace("\"aab\"", "set(list(\"aab\"))")), ("1".into(), 0));
}

#[test]
fn a_repeat_that_cannot_change_the_count_is_passed_over() {
    assert_eq!(warnings(&run("solve", FLIGHTS, &[])), 0);
    assert_eq!(count(&FLIGHTS.replace("(1, 2)]", "(1, 2), (0, 2)]")), ("1".into(), 0));
    assert_eq!(count(&FLIGHTS.replace("(1, 2)]", "(1, 3)]")), ("0".into(), 0));
    let past_the_goal = FLIGHTS.replace("(0, 1), (0, 1), (1, 2)", "(0, 2), (2, 3), (2, 3)");
    assert_eq!(count(&past_the_goal.replace("f[1] }", "f[1]; cost 0 }").replace("== 2", ">= 2")), ("1".into(), 0));
}

#[test]
fn under_gain_only_the_shortest_ways_count_and_each_ends_at_its_first_goal() {
    let source = "state at: 0..3 = 0\nmove hop(by in 1..2) { at += by; require at <= 3; gain by }\n";
    assert_eq!(count(&format!("{source}goal at == 3")).0, "2");
    let first_goal = run("solve", &format!("{source}goal at in {{1, 2}}\nanswer (gain, solutions, at)"), &["--answer"]);
    assert_eq!(first_goal.stdout, "(2, 1, 2)\n");
    let on_the_way = run("solve", &format!("{source}goal at >= 1\nanswer gain"), &["--answer"]);
    assert_eq!(on_the_way.stdout, "2\n");
}

#[test]
fn start_names_the_solutions_start_or_the_only_one() {
    let answer = |source: &str| run("solve", source, &["--answer"]).stdout;
    assert_eq!(answer(&format!("{LADDER}answer (start.x, x)")), "(4, 5)\n");
    let stuck = "state x: 0..5 = 2\nmove fall { x = 0 }\ngoal x == 5\nanswer x else start.x\ntest expect start.x == 2";
    assert_eq!(answer(stuck), "2\n");
    assert_eq!(run("test", stuck, &[]).status, 0);
    assert!(run("solve", &stuck.replace("= 2\n", "= any of 1..2\n"), &[]).stderr.contains("pz::unsolved"));
    assert!(run("check", &format!("{LADDER}answer start.y"), &[]).stderr.contains("`start` has no `.y`"));
    assert!(run("check", &format!("{LADDER}avoid start.x == 0"), &[]).stderr.contains("unknown name `start`"));
}

#[test]
fn a_files_own_start_wins() {
    for own in ["const start = (x: 7, y: 0)\nanswer start.x", "answer sum(start.x for start in [(x: 7, y: 0)])"] {
        assert_eq!(run("solve", &format!("{LADDER}{own}"), &["--answer"]).stdout, "7\n");
    }
}

#[test]
fn where_reads_the_start_by_name_and_warns_of_the_bare_variable() {
    let generate = |condition| run("generate", LADDER, &["--where", condition, "--json"]);
    let named = generate("start.x == 1 and x == 5");
    assert!(named.json().len() == 1 && !named.stderr.contains("pz::end_state"), "{}{}", named.stdout, named.stderr);
    assert_eq!(run("generate", LADDER, &["--where", "start.x == 1"]).stdout, "; 4 steps\n1\n\n");
    let bare = generate("x == 5");
    assert_eq!((bare.status, bare.json().len()), (0, 5));
    assert!(bare.stderr.contains("pz::end_state") && bare.stderr.contains("`start.x`"), "{}", bare.stderr);
}

/// Solves a bundled puzzle for the numbers of one line.
fn tiles(puzzle: &str, numbers: &[usize], options: &[&str]) -> String {
    let line: String = numbers.iter().map(|number| format!("{number} ")).collect();
    let args = [&["solve", puzzle, "-", "--engine", "auto"], options].concat();
    pz_in(env!("CARGO_MANIFEST_DIR").as_ref(), &args, line.as_bytes()).stdout
}

#[test]
fn an_odd_board_is_refuted_without_a_search_but_can_reach_another_goal() {
    let odd = |cells| [2, 1].into_iter().chain(3..cells).chain([0]).collect::<Vec<_>>();
    for (puzzle, numbers, other_goal, steps) in [
        ("puzzles/tiles.pz", odd(16), "tile[2, 2] == 0", "2\n"),
        ("puzzles/tiles.pz", odd(25), "tile[2, 2] == 0", "4\n"),
        ("puzzles/tiles.pz", odd(100), "tile[9, 8] == 0", "1\n"),
        ("puzzles/korf.pz", [1, 0, 2, 1].into_iter().chain(3..16).collect(), "tile[0, 1] == 0", "1\n"),
    ] {
        let refuted = tiles(puzzle, &numbers, &["--max-states", "1"]);
        assert!(refuted.contains("No solution: the goal needs `"), "{refuted}");
        assert_eq!(tiles(puzzle, &numbers, &["--count", "--answer", "--max-states", "1"]), "0\n");
        assert_eq!(tiles(puzzle, &numbers, &["--goal", other_goal, "--answer"]), steps);
    }
}

#[test]
fn only_a_false_constant_at_the_head_of_a_goal_spares_the_search() {
    let solve = |rest: &str| {
        let source = format!("const n = 1\nstate x: 0..3 = 0\nmove climb {{ x += n; require x <= 3 }}\n{rest}");
        run("solve", &source, &["--json"]).json().pop().unwrap()
    };
    let spared = solve("goal n > 0 and n > 1 and x == 2");
    assert!(spared["proof"] == "false constant" && spared["never_held"][0] == "n > 1", "{spared}");
    assert_eq!(solve("goal n > 0 and x == 2")["steps"], 2);
    assert_eq!(solve("goal n > 1 or x == 2")["steps"], 2);
    assert_eq!(solve("goal n > 1")["visited"], 4);
    assert_eq!(solve("goal n > 1 and x == 2\nassert x < 3")["code"], "pz::assertion");
}
