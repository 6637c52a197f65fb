//! Deletes, doubles and swaps the tokens of the shipped puzzles, as a slip of the hand would.

use rayon::prelude::*;

use super::assert_presentable;
use crate::check::check;
use crate::diagnostic::{Source, Span};
use crate::host::with_deep_stack;
use crate::syntax::tokens::scan;

#[test]
fn one_slip_at_any_token_nearly_always_gives_one_error_there() {
    let mut random = fastrand::Rng::with_seed(3);
    judge(mutants(|all| vec![all.into_iter().nth(random.usize(..3)).unwrap()]));
}

#[test]
#[ignore = "three times as slow as one slip for each token"]
fn every_slip_at_every_token_nearly_always_gives_one_error_there() {
    judge(mutants(Vec::from));
}

/// Each changed text, with the offset of its change.
fn mutants(mut choose: impl FnMut([String; 3]) -> Vec<String>) -> Vec<(String, usize)> {
    let folder = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).sort_by_file_name();
    let paths = folder.into_iter().map(|entry| entry.unwrap().into_path());
    let mut all = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "pz")) {
        let text = std::fs::read_to_string(path).unwrap();
        let tokens = scan(&text, Span::new(0, text.len()));
        for pair in tokens.windows(2).filter(|pair| !pair[0].is_layout()) {
            let (own, next) = (pair[0].span, pair[1].span);
            let (before, word, after) = (&text[..own.start], own.of(&text), &text[own.end..]);
            let swapped = format!("{before} {} {word} {}", next.of(&text), &text[next.end..]);
            let edits = [format!("{before} {after}"), format!("{before}{word} {word}{after}"), swapped];
            all.extend(choose(edits).into_iter().map(|mutant| (mutant, own.start)));
        }
    }
    all
}

fn judge(mutants: Vec<(String, usize)>) {
    let judge_all = |some: &[(String, usize)]| {
        some.iter().filter_map(|(text, at)| has_one_error_nearby(text, *at)).collect::<Vec<_>>()
    };
    let verdicts: Vec<bool> =
        mutants.par_chunks(256).flat_map_iter(|some| with_deep_stack(|| judge_all(some))).collect();
    let good = verdicts.iter().filter(|&&is_good| is_good).count();
    println!("{} mutants, {} with errors, {good} with one error nearby", mutants.len(), verdicts.len());
    assert!(verdicts.len() > 5_000 && good * 100 >= verdicts.len() * 95, "{good} of {}", verdicts.len());
}

/// `None` if the text is still a valid puzzle.
fn has_one_error_nearby(text: &str, at: usize) -> Option<bool> {
    let source = Source::new("mutant.pz", text);
    let errors: Vec<_> = check(&source).diagnostics.into_iter().filter(|found| found.is_error()).collect();
    errors.iter().for_each(assert_presentable);
    let line = source.line_of(at);
    let is_near = |span: Span| source.line_of(span.start) <= line + 1 && line <= source.line_of(span.end) + 1;
    Some(errors.first()?.labels.iter().any(|label| is_near(label.span)) && errors.len() == 1)
}
