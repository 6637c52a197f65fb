//! What `show` and `legend` give the terminal and the replay page. `tests/web` looks at the page itself.

use serde_json::{Value, json};

use crate::common::run;
use crate::tools::data_of;

const WALK: &str = "state at: 0..2 = 0\nmove step { at += 1; require at <= 2 }\ngoal at == 2\n";

fn outcome(source: &str) -> Value {
    data_of(&run("solve", source, &["--html", "-"]).stdout)["outcomes"][0].take()
}

#[test]
fn the_terminal_uses_the_legends_colours() {
    let source = format!(
        "{WALK}show {{(0, c): 'a' if c == at else 'b' for c in 0..2}}\nlegend {{ 'a': 'one', red; else: 'rest', '#010203' }}"
    );
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pz"));
    let output = command.args(["solve", "-"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").write_stdin(source);
    let shown = String::from_utf8(output.output().unwrap().stdout).unwrap();
    assert!(shown.contains("\x1b[31ma\x1b[0m\x1b[38;2;1;2;3mb"), "{shown:?}");
    assert!(shown.contains("\x1b[1m\x1b[4m\x1b[31ma"), "what changed is marked, and keeps its colour: {shown:?}");
}

#[test]
fn numbers_and_stacks_are_lines_in_the_terminal_and_bars_on_a_page() {
    let numbers = format!("{WALK}show [at, 7] max [2, 9]");
    assert!(run("solve", &numbers, &[]).stdout.contains("[1, 7]"));
    let bars = json!([{"label": "0", "amount": "1", "max": 2}, {"label": "1", "amount": "7", "max": 9}]);
    assert_eq!(outcome(&numbers)["steps"][1]["frame"]["bars"], bars);

    let stacks = format!("{WALK}show {{9: list(1..at), 10: [5]}}");
    let shown = run("solve", &stacks, &[]).stdout;
    assert!(shown.contains(" 9 | 1 2") && shown.contains("10 | 5"), "{shown}");
    assert_eq!(outcome(&stacks)["steps"][2]["frame"]["bars"][0], json!({"label": "9", "items": ["1", "2"]}));
}

#[test]
fn a_joined_piece_keeps_only_the_cells_that_are_drawn() {
    let source =
        format!("{WALK}show {{(5, c): 'x' for c in 1..3}}\nlegend {{ join [{{(5, at), (5, at + 1)}}, {{(9, 9)}}] }}");
    let pieces: Vec<Value> = (0..3).map(|step| outcome(&source)["steps"][step]["frame"]["pieces"].take()).collect();
    assert_eq!(pieces, [json!([[0]]), json!([[0, 1]]), json!([[1, 2]])]);
}

#[test]
fn past_the_limit_steps_have_no_picture_but_the_last_has() {
    let found = outcome("state n: 0..9 = 0\nmove up { n += 1; require n <= 9 }\ngoal n == 9\nshow text(n) * 1000000");
    let has_picture = found["steps"].as_array().unwrap().iter().map(|step| u8::from(step.get("frame").is_some()));
    assert_eq!(has_picture.collect::<Vec<_>>(), [1, 1, 1, 1, 1, 1, 1, 0, 0, 1]);
    assert!(found["verdict"].as_str().unwrap().contains("Steps 7 to 8 have no pictures"), "{}", found["verdict"]);
}

const SQUARE: &str = "show {c: c.row * 2 + c.col for c in cells(2, 2)}\n";

#[test]
fn the_terminal_draws_a_border_round_each_region() {
    let drawn = "  ┌───────┐\n  │ 0   1 │\n  ├───┐   │\n  │ 2 │ 3 │\n  └───┴───┘\n";
    for regions in ["[{(1, 0)}, cells(2, 2) - {(1, 0)}, {(7, 7)}]", "{c: c == (1, 0) for c in cells(3, 3)}"] {
        let source = format!("find n: 0..0\n{SQUARE}legend {{ border {regions} }}");
        let shown = run("solve", &source, &[]).stdout;
        assert!(shown.contains(drawn), "{shown}");
    }
}

#[test]
fn a_border_follows_the_state_on_a_page() {
    let found = outcome(&format!("{WALK}{SQUARE}legend {{ border [{{(0, at)}}] }}"));
    let borders = |step: usize| &found["steps"][step]["frame"]["borders"];
    assert_eq!(*borders(0), json!({"across": [[0, 0], [1, 0]], "down": [[0, 0], [0, 1]]}));
    assert_eq!(*borders(1), json!({"across": [[0, 1], [1, 1]], "down": [[0, 1], [0, 2]]}));
    assert_eq!(*borders(2), Value::Null);
}

#[test]
fn a_generated_level_has_no_borders() {
    let levels = run("generate", &format!("{WALK}{SQUARE}legend {{ border [cells(2, 2)] }}"), &[]).stdout;
    assert!(levels.contains("\n0 1\n2 3\n"), "{levels}");
}

#[test]
fn border_is_still_a_name_and_its_line_wants_regions() {
    let source = format!("const border = cells(1, 1)\n{WALK}{SQUARE}legend {{ border border }}");
    let error = run("solve", &source, &[]).stderr;
    assert!(error.contains("for just one, write `border [region]`"), "{error}");
}

#[test]
fn a_limit_leaves_the_best_solution_so_far_on_the_page() {
    // Any better solution would put 16 pigeons into 15 holes.
    let source = "find hole[p in 0..15]: 0..14\nfind is_apart: bool\nmaximise int(is_apart)\n\
        require not is_apart or all(hole[p] != hole[q] for p in 0..15 for q in 0..<p)";
    let found = data_of(&run("solve", source, &["--html", "-", "--timeout", "2s"]).stdout)["outcomes"][0].take();
    assert_eq!(found["status"], "unknown");
    assert!(found["remark"].as_str().unwrap().starts_with("The best solution so far has a value of 0"), "{found}");
    assert!(found["picture"].to_string().contains("is_apart = false"), "{found}");
}
