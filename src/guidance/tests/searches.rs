//! Solves random puzzles as a user would, with every guided search, and compares each with the blind one.
//!
//! `PZ_RANDOM_PROGRAMS` says how many puzzles to try, and `PZ_FIRST_SEED` where to begin.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use super::{model_of, random};
use crate::budget::{Budget, Limit, Limits};
use crate::codegen::Engine;
use crate::guidance::{Argument, Pace, Weight};
use crate::model::Model;
use crate::run::{Choice, Command, Failure, Instance, Options, Outcome, Proof, Remarks, Solution, Solver};
use crate::search::Strategy;

/// Guidance joins in at once, and gets all the work that it wants.
const HURRIED: Pace = Pace { first_turn: 2, head_start: 0, share: 1e6 };
/// IDA* may never end where there is no solution, so it is stopped here.
const MOST_DEEPENED: u64 = 3_000;
/// One puzzle in so many is a batch, of so many instances.
const BATCH: u64 = 4;

/// One way to solve. Its options hold the tables that the instances of a batch share.
struct Contender {
    name: &'static str,
    command: Command<'static>,
    options: Options,
    /// How many times the least cost it may give, if there is a limit.
    slack: Option<i64>,
}

fn options(strategy: Choice, threads: usize) -> Options {
    let max_states = (strategy == Choice::Named(Strategy::IdaStar)).then_some(MOST_DEEPENED);
    let limits = Limits { max_states, ..Limits::default() };
    Options { strategy, engine: Engine::Interpreter, pace: HURRIED, threads, limits, ..Options::default() }
}

fn contenders(threads: usize) -> [Contender; 6] {
    let contender =
        |name, command, strategy, slack| Contender { name, command, options: options(strategy, threads), slack };
    [
        contender("auto", Command::Solve, Choice::Auto, Some(1)),
        contender("auto for the answer", Command::Answer, Choice::Auto, Some(1)),
        contender("astar", Command::Solve, Choice::Named(Strategy::AStar), Some(1)),
        contender("idastar", Command::Solve, Choice::Named(Strategy::IdaStar), Some(1)),
        contender("weighted", Command::Solve, Choice::Weighted(Weight::new(2.0).unwrap()), Some(2)),
        contender("greedy", Command::Solve, Choice::Named(Strategy::Greedy), None),
    ]
}

fn solve(model: &Model, command: Command, options: &Options) -> (Result<Outcome, Failure>, Remarks) {
    let budget = &Budget::new(options.limits.clone());
    let mut solver = Solver::new(Instance { model, budget }, command, options).unwrap();
    let outcome = solver.solve().map(|verdict| verdict.outcome.clone());
    (outcome, solver.remarks())
}

fn solution(outcome: &Outcome) -> Option<&Solution> {
    match outcome {
        Outcome::Solved { solution, .. } => Some(solution),
        _ => None,
    }
}

fn states(solution: &Solution) -> Vec<&[u64]> {
    (0..=solution.steps.len()).map(|steps| solution.state_after(steps)).collect()
}

/// Whether a state that can be reached has an error, which one search may meet and another not.
fn has_error(source: &str) -> bool {
    let without_goal = source.lines().map(|line| if line.starts_with("goal ") { "goal false" } else { line });
    let model = model_of(&without_goal.collect::<Vec<_>>().join("\n"), &Budget::new(Limits::default()));
    solve(&model, Command::Solve, &options(Choice::Named(Strategy::Bfs), 1)).0.is_err()
}

/// Compares one instance, and gives what came into play.
fn compare(source: &str, contenders: &[Contender]) -> BTreeSet<String> {
    let model = &model_of(source, &Budget::new(Limits::default()));
    let program = &model.program;
    let blind = if program.cost.is_some() { Strategy::Dijkstra } else { Strategy::Bfs };
    let Ok(expected) = solve(model, Command::Solve, &options(Choice::Named(blind), 1)).0 else {
        return ["an error".into()].into();
    };
    let has_first_solution = program.cost.is_none() && program.canonical.is_none() && program.estimate.is_none();
    let mut seen = BTreeSet::new();
    for Contender { name, command, options, slack } in contenders {
        let (outcome, Remarks { stats, warnings, .. }) = solve(model, *command, options);
        let context = format!("by {name} in\n{source}\n{}", stats.join("\n"));
        assert!(warnings.is_empty(), "{warnings:?} {context}");
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(Failure::Limit(progress)) if progress.limit == Limit::States(MOST_DEEPENED) => {
                seen.insert(format!("{name} was stopped"));
                continue;
            }
            Err(Failure::Error(_)) if has_error(source) => continue,
            Err(failure) => panic!("{failure:?} {context}"),
        };
        assert_eq!(solution(&outcome).is_some(), solution(&expected).is_some(), "{context}");
        if let Some((found, best)) = solution(&outcome).zip(solution(&expected)) {
            let most = slack.map_or(i64::MAX, |slack| slack * best.cost);
            assert!((best.cost..=most).contains(&found.cost), "{} for {} {context}", found.cost, best.cost);
            if has_first_solution && *slack == Some(1) && matches!(command, Command::Solve) {
                assert_eq!(states(found), states(best), "{context}");
            }
        }
        // An exact search has tables that may not have won the race. A hasty one has no other search beside it.
        let sign_of_tables = if *slack == Some(1) { "answered by: " } else { "tables: " };
        if let Some(line) = stats.iter().find(|line| line.starts_with(sign_of_tables)) {
            seen.extend(["tables".into(), format!("tables under {name}")]);
            if *slack == Some(1) {
                seen.insert(line.clone());
            }
        }
        if let Outcome::Unsolvable(Proof::RuledOut(argument @ (Argument::Parity | Argument::Invariants))) = outcome {
            seen.insert(format!("ruled out by {argument:?}"));
        }
    }
    seen
}

#[test]
fn every_guided_search_agrees_with_the_blind_one() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let count = setting("PZ_RANDOM_PROGRAMS", 40);
    let first = setting("PZ_FIRST_SEED", 0);
    let mut puzzles_with = BTreeMap::<String, u64>::new();
    for seed in first..first + count {
        let contenders = contenders(if seed.is_multiple_of(3) { 2 } else { 1 });
        let mut seen = BTreeSet::new();
        for variant in 0..if seed.is_multiple_of(BATCH) { BATCH } else { 1 } {
            let source = random::puzzle(seed).replace("param variant = 0", &format!("param variant = {variant}"));
            seen.append(&mut compare(&format!("# seed {seed}\n{source}"), &contenders));
        }
        if contenders.iter().any(|contender| contender.options.shelf.has_shared.load(Relaxed)) {
            seen.insert("shared tables".into());
        }
        seen.into_iter().for_each(|feature| *puzzles_with.entry(feature).or_default() += 1);
    }
    println!("of {count} puzzles: {puzzles_with:#?}");
    let with = |feature: &str| puzzles_with.get(feature).copied().unwrap_or(0);
    for Contender { name, .. } in contenders(1) {
        assert!(with(&format!("tables under {name}")) >= count / 3, "{name} seldom used tables");
    }
    assert!(with("shared tables") >= count / BATCH / 3);
}

#[test]
fn a_goal_that_is_hard_to_read_is_still_reached() {
    let ticks = "state n: 0..300 = 0\nmove tick { require n < 300; n += 1 }";
    let sorted_sets = "state a: list of {{1}, {2}} size 2 = [{2}, {1}]
                       move swap { require n == 300; a = reversed(a) }
                       goal a == sorted(a)";
    let far_cell = "state p: cells(1, 3) = (0, 0)
                    state shut: set of cells(1, 3) = {(0, 2)}
                    move unlock { require n == 300; shut = {} }
                    goal (0, 3) in keys(distances(p, cells(1, 4) - shut, orthogonal))";
    for rest in [sorted_sets, far_cell] {
        let model = model_of(&format!("{ticks}\n{rest}"), &Budget::new(Limits::default()));
        let (outcome, remarks) = solve(&model, Command::Solve, &options(Choice::Named(Strategy::Greedy), 1));
        assert_eq!(solution(&outcome.unwrap()).map(|solution| solution.cost), Some(301), "{rest}");
        assert!(remarks.warnings.is_empty(), "{rest}");
    }
}

#[test]
fn the_state_limit_stops_idastar_within_one_huge_pass() {
    let source = "state piles: list of 0..4 size 4 = [4, 4, 2, 3]
                  state fuel: 0..9 = 9
                  move shift(p in 0..3, q in (0..3) - {p}) {
                    require piles[p] > 0 and piles[q] < 4; piles[p] -= 1; piles[q] += 1; cost 4
                  }
                  move wait { fuel = max(fuel, 0); cost 1 }
                  move burn { require fuel > 0; fuel -= 1; cost 1 }
                  move halve(p in 0..3) { piles[p] //= 2; require 0 in piles; cost 2 }
                  goal fuel == 1 and piles == [0] * 4";
    let model = model_of(source, &Budget::new(Limits::default()));
    let (outcome, _) = solve(&model, Command::Solve, &options(Choice::Named(Strategy::IdaStar), 1));
    let Err(Failure::Limit(progress)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(progress.limit, Limit::States(MOST_DEEPENED));
}
