//! Holds the clauses to the plain search, which tries every combination on the evaluator.
//!
//! `PZ_RANDOM_PROGRAMS` says how many random puzzles to try.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::parts::Rules;
use super::plain::Plain;
use super::race::Race;
use super::{Finder, Logic, Question, Subset};
use crate::budget::{Budget, Limits};
use crate::codegen::Engine;
use crate::codegen::tests::{model, program, random};
use crate::eval::{Fallible, Fault};
use crate::host::with_deep_stack;
use crate::search::UNLIMITED;

/// `None` for an error in the puzzle.
fn unless_error<T>(outcome: Fallible<T>) -> Option<T> {
    assert!(matches!(outcome, Ok(_) | Err(Fault::Error(_))));
    outcome.ok()
}

/// What one puzzle turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Error,
    Clash,
    Solved,
}

/// Also says whether all of it became clauses.
fn compare(source: &str) -> (Kind, bool) {
    let budget = &Budget::new(Limits::default());
    let model = &model(&program("test.pz", source), budget).unwrap_or_else(|| panic!("{source}"));
    let rules = Rc::new(Rules::new(model, budget).unwrap());
    let every = Question { most: u64::MAX, kept: u64::MAX, ..Question::ONE };
    let solutions = |finder: &mut dyn Finder| {
        let found = unless_error(finder.find(&every))??;
        let states: BTreeSet<Vec<u64>> = found.states.chunks(model.layout.width()).map(<[u64]>::to_vec).collect();
        assert!(states.len() as u64 == found.count && !finder.is_faulty(), "{source}");
        Some(states)
    };
    let mut plain = Plain(rules.clone());
    let expected = solutions(&mut plain);
    let mut race = Race::new(rules.clone()).unwrap();
    assert_eq!(solutions(&mut race), expected, "by backtracking, in\n{source}");
    race.leave_to_sat();
    assert_eq!(solutions(&mut race), expected, "by the SAT solver, in\n{source}");
    let is_encoded = race.advice().is_none();

    let [mut slow, mut fast] =
        [Engine::Interpreter, Engine::Auto].map(|engine| Logic::new(model, budget, engine).unwrap());
    let count = unless_error(slow.all(0)).map(|found| found.count);
    assert_eq!(unless_error(fast.all(0)).map(|found| found.count), count, "the count, in\n{source}");
    if expected.is_none() {
        return (Kind::Error, is_encoded);
    }
    if let Some(solution) = fast.solve().unwrap() {
        slow.solve().unwrap();
        assert_eq!(fast.best.clone().unwrap().1, slow.best.unwrap().1, "the optimum, in\n{source}");
        assert_eq!(fast.rival(&solution).unwrap().is_none(), count == Some(1), "uniqueness, in\n{source}");
        assert!(!fast.is_faulty(), "{source}");
        return (Kind::Solved, is_encoded);
    }
    assert_eq!(count, Some(0), "{source}");
    let (parts, is_least) = fast.clashing_parts().unwrap();
    let mut clashes =
        |parts: &[usize]| matches!(plain.try_parts(parts, &mut UNLIMITED.clone()), Ok(Subset::Clashes(_)));
    assert!(is_least && clashes(&parts), "the clash {parts:?}, in\n{source}");
    for at in 0..parts.len() {
        assert!(!clashes(&[&parts[..at], &parts[at + 1..]].concat()), "the clash {parts:?} is too large, in\n{source}");
    }
    (Kind::Clash, is_encoded)
}

#[test]
fn random_rules_have_the_solutions_that_the_evaluator_gives_them() {
    let count = std::env::var("PZ_RANDOM_PROGRAMS").map_or(400, |count| count.parse().unwrap());
    let all: Vec<(Kind, bool)> =
        with_deep_stack(|| (0..count).map(|seed| compare(&random::logic_puzzle(seed))).collect());
    for kind in [Kind::Error, Kind::Clash, Kind::Solved] {
        assert!(all.iter().filter(|one| one.0 == kind).count() * 20 > all.len(), "too few of {kind:?}");
    }
    assert!(all.iter().filter(|one| one.1).count() * 10 > all.len() * 8, "too few became clauses");
}

/// Each rule must become clauses, both as it is and negated.
fn compare_each(unknowns: &str, rules: &[&str]) {
    for rule in rules {
        for form in [
            format!("require {rule}"),
            format!("require not ({rule})"),
            format!("find is: bool\nrequire is == ({rule})"),
        ] {
            let source = format!("{unknowns}\n{form}");
            assert!(with_deep_stack(|| compare(&source)).1, "{source}");
        }
    }
}

#[test]
fn wide_numbers_are_encoded_exactly() {
    let rules = [
        "1000 * y + 91 * x - 9000 == 3 * y + 1006",
        "x * 37 < y * 10007 + 5",
        "x // 10 % 10 == y + x % 3",
        "x // 1009 + x % 1000 == y * 100",
        "(x - 700) // -7 > y",
        "x * x == y * 100 + 25",
        "x * (y + 2) % 11 == 3",
        "abs(x - 600) + max(x, y * 300) < 900",
        "(x if y > 1 else 2000 - x) > 1000",
        "x & 165 == y | 32",
        "x % (y + 2) == 1",
        "x << y > 3000",
        "x * (x - 500 + y) < -9000",
        "x in {5, 256, 1024, 4000}",
        "y == 0 or get({0: y, 1: 2}, y * 2 ** 32 * 2 ** 32, 9) > y",
        "y > 0 or get([y, 2], y * 2 ** 32 * 2 ** 32, 9) > x",
    ];
    let unknowns = "find x: -3..1100\nfind y: 0..2
        require x in {-3, -1, 0, 5, 15, 16, 33, 99, 100, 255, 256, 601, 700, 751, 999, 1000, 1008, 1009, 1024, 1100}";
    compare_each(unknowns, &rules);
    let digits = "find a, b: list of 0..3 size 2";
    compare_each(digits, &["a[0] * 4 + a[1] == b[0] * 4 + b[1]", "a[0] * 5 + a[1] == 9", "a[0] * 9 + a[1] * 2 == 11"]);
}

#[test]
fn a_rule_about_two_unknowns_is_tabled_exactly() {
    let rules = ["b - a in knight", "manhattan(a, b) in {1, 3}", "a.row * b.col % 3 == abs(a.col - b.row)"];
    compare_each("find a: cells(3, 4)\nfind b: cells(2, 5)", &rules);
}

#[test]
fn counts_are_encoded_exactly() {
    let rules: Vec<String> = (0..=6)
        .flat_map(|k| ["==", "<=", ">"].map(|test| format!("count(i in on or i == 9 for i in 0..5) {test} {k}")))
        .collect();
    compare_each("find on: set of 0..5", &rules.iter().map(String::as_str).collect::<Vec<_>>());
    compare_each("find on: set of 0..8", &["sum(i * i * 37 % 401 for i in on) == 606", "len(on) % 2 == 0"]);
}

#[test]
fn distinct_is_encoded_exactly() {
    let rules = [
        "distinct(xs)",
        "distinct(xs[i] + i for i in 0..3)",
        "distinct(x for x in xs if x > 1)",
        "distinct([xs[0], xs[1], xs[0] * 1000 - xs[2] * 999, 2])",
        "int(join(xs)) % 7 == 3 and distinct(xs[0..1])",
        "len(set(xs)) == 4",
        "len({x % 3 for x in xs}) == 3",
        "set(xs) == 0..3",
        "sorted(xs) == [0, 1, 1, 3]",
        "distinct((xs[i], xs[i + 1]) for i in 0..2)",
    ];
    compare_each("find xs: list of 0..3 size 4", &rules);
}

#[test]
fn runs_are_encoded_exactly() {
    let clues = ["[1]", "[7]", "[8]", "[2, 1]", "[1, 1, 1, 1]", "[3, 3]", "[0]", "[1, 2, 1]", "drop_last([1])"];
    let mut rules = Vec::from(clues.map(|clue| format!("runs(row) == {clue}")));
    rules.extend(
        ["len(runs(row)) == 2", "max([0] + runs(row)) == 3", "runs(row) == reversed(runs(row))"].map(String::from),
    );
    compare_each("find row: list of bool size 7", &rules.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn connected_is_checked_exactly() {
    let rules = ["connected(on, orthogonal)", "connected(cells(3, 4) - on, {right, down})", "connected(on, knight)"];
    compare_each("find on: set of cells(3, 3)", &rules);
    let unknowns = "find on: set of 0..3\nfind links: set of {(0, 1), (1, 2), (3, 2), (0, 3), (1, 7)}";
    compare_each(unknowns, &["connected(on, links)", "connected(0..3, links)", "connected(on, {2, 3})"]);
}

#[test]
fn functions_with_loops_are_unfolded() {
    let unknowns = "find xs: list of 0..2 max 4
        fn rises(list) { for i in 1..<len(list) { if list[i - 1] > list[i] { return false } }\nreturn true }
        fn digits(n) { let sum = 0; while n > 0 { sum += n % 3; n //= 3 }\nreturn sum }
        fn tally(list) { let seen = [0, 0, 0]; for x in list { if x == 1 { continue }\nseen[x] += 1; if seen[x] == 2 { break } }\nreturn seen }";
    compare_each(unknowns, &["rises(xs)", "digits(sum(xs) * 5) == 4", "tally(xs) == [1, 0, 2]"]);
}
