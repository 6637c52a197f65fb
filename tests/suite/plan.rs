//! What the one plan of a solve promises: refusals come first, proofs are named, and a batch has all the memory.

use crate::common::{self, run, with_files};
use crate::spill::Desk;

/// Any search of it would run for hours.
const VAST: &str = "param counts = true
    state a: 0..1000000 = 0; state b: 0..1000000 = 0
    move left { require a < 1000000; a += 1 }
    move right { require b < 1000000; b += 1 }\n";

#[test]
fn every_refusal_comes_before_any_search() {
    for (rest, options, code) in [
        ("goal a + b == 2000000\nanswer solutions", "--spill states", "needs_memory"),
        ("goal a + b == 2000000\nanswer (steps, dead_ends)", "--spill states", "needs_memory"),
        ("goal a + b == 2000000", "--spill states --table states,solutions", "needs_memory"),
        ("answer (states, steps)", "", "no_goal"),
        ("answer states", "--html page.html", "no_goal"),
        ("maximise a", "--table states,cost --search bfs", "misplaced"),
    ] {
        let desk = Desk::new(&format!("{VAST}{rest}"));
        let output = desk.run(&format!("solve a.pz --max-states 1000 {options}"));
        assert_eq!(output.status, 1, "{rest} {options}: {}", output.stderr);
        assert!(output.stderr.contains(code), "{}", output.stderr);
        assert!(!desk.path("states").exists());
    }
}

#[test]
fn a_result_that_the_params_rule_out_is_no_reason_to_refuse() {
    let desk = Desk::new(&format!("{VAST}goal a + b == 4\nanswer solutions if counts else steps"));
    assert_eq!(desk.run("solve a.pz --answer --spill states --set counts=false").stdout, "4\n");
    assert_eq!(desk.run("solve a.pz --answer --spill states").status, 1);
}

#[test]
fn every_report_names_the_same_proof() {
    let source = "const board = cells(4, 4)
        state tile[c in board]: 0..15 = ([0, 2, 1] + list(3..15))[c.row * 4 + c.col]
        move slide(d in orthogonal) {
          let gap = find(tile, 0)
          require gap + d in board
          tile[gap], tile[gap + d] = tile[gap + d], 0
        }
        goal values(tile) == list(0..15)";
    let solve = |options: &[&str]| run("solve", source, &[&["--search", "astar"], options].concat());
    assert_eq!(solve(&["--json"]).json()[0]["proof"], "parity");
    for report in [solve(&[]), solve(&["--html", "-"])] {
        assert!(report.stdout.contains("No solution: proved by parity") && !report.stdout.contains("by visiting"));
    }
}

#[test]
fn a_file_that_only_asks_reports_the_states_that_it_saw() {
    let states = &common::pz(&["explore", "puzzles/milk.pz", "--json"]).json()[0]["states"];
    assert_eq!(&common::pz(&["solve", "puzzles/milk.pz", "--json"]).json()[0]["visited"], states);
}

/// Each instance needs more than a thread's share of the limit, and all of them together less than the whole.
#[test]
fn a_batch_shares_the_whole_memory_limit() {
    let source = "input n: int; cases all
        state x: 0..n = 0; state y: 0..n = 0
        move east { require x < n; x += 1; gain x % 3 }
        move south { require y < n; y += 1; gain y % 2 }
        goal x == n and y == n";
    let files: [(&str, &[u8]); 2] = [("a.pz", source.as_bytes()), ("in.txt", b"400\n400\n")];
    let options = ["solve", "a.pz", "in.txt", "--answer", "--stats", "--threads", "64", "--max-memory", "200M"];
    let output = with_files(&files, &options);
    assert_eq!(output.stdout, "600\n600\n", "{}", output.stderr);
    // An instance that is run again has every thread.
    assert_eq!(output.stderr.matches("with up to 1 thread").count(), 2, "{}", output.stderr);
}
