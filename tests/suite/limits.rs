//! Files that are too large, too deep or endless get a short, clear refusal.

use crate::common::{run, with_files};

const PUZZLE: &str = "\nstate x: 0..1 = 0\nmove set { x = 1 }\ngoal x == 1\n";
const ENDLESS: &str =
    "state x: 0..10 ** 15 = 0\nmove next { x += 1 }\nmove mix { x = (x * 7 + 3) % 10 ** 14 }\ngoal x < 0";

/// Solving gives this status, and one short error that holds `words`.
#[track_caller]
fn refused(source: &str, options: &[&str], status: i32, words: &str) {
    let output = run("solve", source, options);
    let shown: String = output.stderr.chars().take(2_000).collect();
    assert!(output.status == status && shown == output.stderr, "status {}\n{shown}", output.status);
    assert!(shown.matches("error[").count() == 1 && shown.contains(words), "{shown}");
}

#[track_caller]
fn constant_is_refused(value: &str, words: &str) {
    refused(&format!("const _a = {value}{PUZZLE}"), &[], 1, words);
}

/// `count` declarations, each made from the one before.
fn chain(first: &str, count: usize, next: impl Fn(usize) -> String) -> String {
    (1..=count).map(next).fold(first.to_owned(), |all, line| all + "\n" + &line)
}

#[test]
fn deep_nesting() {
    constant_is_refused(&format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000)), "nested more than 100");
    constant_is_refused(&"f\"{".repeat(5_000), "nested more than 100");
    refused(&format!("input a: {}int", "list of ".repeat(5_000)), &[], 1, "nested more than 100");
    assert_eq!(run("solve", &format!("const _a = {}1{}{PUZZLE}", "[".repeat(100), "]".repeat(100)), &[]).status, 0);
}

#[test]
fn long_chains() {
    constant_is_refused(&format!("{}1", "-".repeat(200_000)), "1,000 operators");
    for link in ["1 + ", "1 ** ", "1 if true else "] {
        constant_is_refused(&format!("{}1", link.repeat(1_001)), "1,000 operators");
        assert_eq!(run("solve", &format!("const _a = {}1{PUZZLE}", link.repeat(1_000)), &[]).status, 0);
    }
}

#[test]
fn an_error_at_the_end_of_a_long_line_is_shown_in_a_window() {
    constant_is_refused(&format!("[{}oops]", "1, ".repeat(34_000)), "puzzle.pz:1:102013");
    constant_is_refused(&format!("[{}]", "1，".repeat(34_000)), "pz::stray_character");
}

#[test]
fn functions_and_types_that_blow_up() {
    let calls = chain("fn f0(a) = a", 3_000, |n| format!("fn f{n}(a) = f{}(a)", n - 1));
    refused(&format!("{calls}\nconst _a = f3000(1){PUZZLE}"), &[], 1, "2,500 deep");
    let types = chain("const t0 = 1", 40, |n| format!("const t{n} = (t{0}, t{0})", n - 1));
    refused(&format!("{types}{PUZZLE}"), &[], 1, "2,000 parts");
}

#[test]
fn large_collections_and_states() {
    for value in [
        "[0] * 10 ** 12",
        "'a' * 10 ** 12",
        "list(0..10 ** 12)",
        "[n for n in 0..10 ** 12]",
        "cells(10 ** 6, 10 ** 6)",
        "subsets(1..60, {30})",
        "product(0..10 ** 6, 0..10 ** 6)",
    ] {
        constant_is_refused(value, "10,000,000 items");
    }
    for domain in
        ["s: set of 0..10 ** 12 = {}", "s: list of bool max 10 ** 12 = []", "s[i in 0..10 ** 12]: bool = false"]
    {
        refused(&format!("state {domain}{PUZZLE}"), &[], 1, "1,048,576 bits");
    }
}

#[test]
fn large_files_and_inputs() {
    refused(&"#".repeat((4 << 20) + 1), &[], 1, "4 MiB");
    let (source, sparse) = (format!("input g: grid of '# '{PUZZLE}"), "#".repeat(5_000) + &"\n#".repeat(5_000));
    let output = with_files(&[("a.pz", source.as_bytes()), ("in", sparse.as_bytes())], &["solve", "a.pz", "in"]);
    assert!(output.status == 1 && output.stderr.contains("10,000,000 items"), "{}", output.stderr);
}

#[test]
fn endless_loops() {
    refused("state x: bool = false\nmove spin { while true { } }\ngoal x", &[], 1, "pz::too_much_work");
    refused(
        &format!("fn spin() {{ while true {{ }} }}\nconst _a = spin(){PUZZLE}"),
        &["--timeout", "10ms"],
        3,
        "time limit",
    );
}

#[test]
fn work_that_is_cheap_is_not_counted_as_dear() {
    let source = "fn rank(g, c) = c.row * cols(g) + c.col\nconst g = grid(['.' * 120] * 120)\nconst ranks = [rank(g, c) for c in cells(g)]";
    assert_eq!(run("solve", &format!("{source}{PUZZLE}answer last(ranks)"), &["--answer"]).stdout, "14399\n");
}

#[test]
fn an_endless_search_stops_at_each_limit() {
    refused(ENDLESS, &["--max-states", "1000"], 3, "1,000 states");
    refused(ENDLESS, &["--max-memory", "4M"], 3, "memory limit");
    refused(ENDLESS, &["--timeout", "50ms"], 3, "time limit");
}

#[test]
#[cfg(unix)]
fn a_terminal_shows_progress_and_ctrl_c_says_how_far_the_search_got() {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.pz"), ENDLESS).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_pz"));
    command.args(["solve", "a.pz", "--timeout", "60s", "--threads", "1"]);
    command.cwd(folder.path());
    command.env("TERM", "xterm");
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let (mut screen, mut keys) = (terminal.master.try_clone_reader().unwrap(), terminal.master.take_writer().unwrap());
    let mut seen = Vec::new();
    let mut wait_for = |words: &str| {
        while !String::from_utf8_lossy(&seen).contains(words) {
            let mut chunk = [0; 1024];
            let length = screen.read(&mut chunk).unwrap_or(0);
            assert!(length > 0, "no {words:?} in {}", String::from_utf8_lossy(&seen));
            seen.extend(&chunk[..length]);
        }
    };
    wait_for("states/s");
    keys.write_all(b"\x03").unwrap();
    wait_for("had visited");
    assert_eq!(child.wait().unwrap().exit_code(), 130);
}

#[test]
fn only_the_first_hundred_errors_are_shown() {
    assert_eq!(run("check", &"const a = = 1\n".repeat(500), &["--json"]).json().len(), 100);
}

#[test]
fn the_manual_has_every_fixed_limit() {
    let page = include_str!("../../docs/limits.md").replace(',', "");
    let constants = include_str!("../../src/limits.rs").lines().filter(|line| line.starts_with("pub const MAX_"));
    for constant in constants {
        let value = constant.split("= ").nth(1).unwrap().replace(['_', ';'], "");
        let shown = match value.strip_suffix(" << 20") {
            Some(count) if constant.contains("BYTES") => format!("{count} MiB"),
            Some(count) => (count.parse::<u64>().unwrap() << 20).to_string(),
            None => value,
        };
        assert!(page.contains(&format!("| {shown} |")), "{constant}");
    }
}

#[test]
fn a_limit_names_the_line_that_kept_guidance_out_and_a_rewrite_that_works() {
    let pancakes = |length: &str| {
        format!(
            "state stack: list of 1..9 {length} 9 = [2, 4, 6, 8, 1, 9, 5, 3, 7]
             move flip(k in 2..9) {{ stack = reversed(stack[0..<k]) + stack[k..<9] }}
             goal stack == list(1..9)"
        )
    };
    let options = ["--search", "astar", "--max-states", "50000"];
    for words in ["puzzle.pz:1:", "the search was blind", "`size`"] {
        refused(&pancakes("max"), &options, 3, words);
    }
    assert_eq!(run("solve", &pancakes("size"), &options).status, 0);
}

#[test]
fn too_many_starts_are_blamed_on_any_of() {
    let source = "state digit[i in 1..20]: 0..9 = any of 0..9\nmove stay { }\ngoal digit[1] > 9";
    refused(source, &["--timeout", "300ms"], 3, "listing the starts");
}
