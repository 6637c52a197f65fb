//! What a person is told about a broken file.
//!
//! Each `.pz` file in `tests/broken` has a snapshot beside it. A `.in` file of the same name is its input. A file
//! named `test_…` is given to `pz test`, `run_…` and `input_…` to `pz solve`, and any other to `pz check`.
//! `INSTA_UPDATE=always cargo test --test suite broken` rewrites the snapshots.

use crate::common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn broken_files_are_explained() {
    let folder = Path::new(ROOT).join("tests/broken");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<String> = files.filter_map(|file| Some(file.strip_suffix(".pz")?.to_owned())).collect();
    assert!(names.len() >= 80);
    for name in names {
        let (puzzle, input) = (format!("{name}.pz"), format!("{name}.in"));
        let (args, status) = match name.split('_').next().unwrap() {
            "input" => (vec!["solve", &puzzle, &input], 1),
            "run" => (vec!["solve", &puzzle], i32::from(name != "run_unsolvable")),
            "test" => (vec!["test", &puzzle], 1),
            kind => (vec!["check", &puzzle], i32::from(kind != "warning")),
        };
        let output = common::pz_in(&folder, &args, b"");
        assert_eq!(output.status, status, "{name}\n{}", output.stderr);
        insta::with_settings!({ snapshot_path => "../broken", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.as_str(), output.stderr + &output.stdout);
        });
    }
}

/// In `docs/errors.md`, a section's `pz` block is `a.pz` and its `text` block is `input.txt`.
#[test]
fn the_manual_shows_every_code_with_its_real_message() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/errors.md")).unwrap();
    let mut shown = BTreeSet::new();
    for section in page.split("\n### `pz::").skip(1) {
        let code = section.split('`').next().unwrap();
        shown.insert(code);
        let between = |start: &str, end: &str| section.split_once(start)?.1.split(end).next();
        let Some(puzzle) = between("```pz\n", "```") else {
            assert!(["internal", "rules_clash"].contains(&code), "{code} has no example");
            continue;
        };
        let input = between("```text\n", "```");
        let command =
            between("Run `pz ", "`").unwrap_or(if input.is_some() { "solve a.pz input.txt" } else { "solve a.pz" });
        let files = [("a.pz", puzzle.as_bytes()), ("input.txt", input.unwrap_or_default().as_bytes())];
        let said = common::with_files(&files, &command.split(' ').collect::<Vec<_>>()).stderr;
        let wanted = format!(" {}\n", between("\n> ", "\n").unwrap());
        let report = said.split_once(&format!("[pz::{code}]\n")).map_or("", |(_, report)| report);
        assert!(
            report.split_inclusive('\n').next().is_some_and(|message| message.ends_with(&wanted)),
            "{code}:\n{said}"
        );
    }
    let catalogue = include_str!("../../src/diagnostic/code.rs").split_once("codes! {").unwrap().1;
    assert_eq!(shown, catalogue.split('"').skip(1).step_by(2).collect());
}
