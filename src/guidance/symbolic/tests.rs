//! Holds the contract: in every state of small random programs, the paths say what the evaluator does.
//!
//! `PZ_RANDOM_PROGRAMS` says how many programs to try.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{End, Outcome, Runner, Together, Way, Write};
use crate::budget::{Budget, Limits};
use crate::check::builtin::Builtin;
use crate::check::tree::{Effect, Expr, Kind, Move, Op, Operator, Type};
use crate::codegen::tests::{model, program, random};
use crate::guidance::misfit::Effort;
use crate::guidance::prices::MILLISECOND;
use crate::guidance::slots::{Fact, Facts, Slots};
use crate::host::with_deep_stack;
use crate::model::Model;
use crate::operation::operator::binary;
use crate::search::hash;

/// One program, with all its states.
struct Trial<'a> {
    model: &'a Model,
    budget: &'a Budget,
    slots: Slots,
    states: Vec<Vec<u64>>,
}

/// How a path ended, where `None` is an error.
struct Ending<T> {
    allowed: Facts,
    result: Option<T>,
    is_behind_walk: bool,
}

/// Where each move leads, and what it costs.
type Successors = Vec<(Vec<u64>, i64)>;

/// What has been compared, so that a test can tell that it was enough.
#[derive(Debug, Default)]
struct Coverage {
    misfits: usize,
    values: usize,
    errors: usize,
    goals: usize,
    successors: usize,
    walks: usize,
    /// The operators and built-ins that have had an operand that is not constant.
    operations: BTreeSet<&'static str>,
}

impl Coverage {
    fn add_operations(&mut self, expression: &Expr) {
        match &expression.kind {
            Kind::Cached(..) => return,
            Kind::Op(Op::Binary(operator), _) => self.operations.extend([operator.symbol()]),
            Kind::Op(Op::Builtin(builtin), _) => self.operations.extend([builtin.name()]),
            Kind::And(_) => self.operations.extend([Operator::And.symbol()]),
            Kind::Or(_) => self.operations.extend([Operator::Or.symbol()]),
            _ => {}
        }
        expression.parts().into_iter().for_each(|part| self.add_operations(part));
    }
}

impl<'a> Trial<'a> {
    fn new(model: &'a Model, budget: &'a Budget) -> Trial<'a> {
        let slots = Slots::of(model).unwrap();
        let mut states = vec![model.start.clone()];
        for slot in &slots.all {
            let with = |state: &Vec<u64>, fact: usize| {
                let mut state = state.clone();
                slots.write(fact as Fact, &mut state);
                state
            };
            states = states.iter().flat_map(|state| slot.facts.clone().map(|fact| with(state, fact))).collect();
        }
        Trial { model, budget, slots, states }
    }

    /// Every path that is not refused. `None` for a misfit, or if a condition was dropped.
    fn endings<T>(&self, pairs: Option<Together>, run: impl Fn(&mut Runner) -> Outcome<T>) -> Option<Vec<Ending<T>>> {
        let mut effort = Effort::new(self.budget, 50 * MILLISECOND);
        let mut runner = Runner::new(self.model, &self.slots, pairs, &mut effort);
        let endings = runner.every_path(&mut Vec::new(), |runner| {
            let result = match run(runner) {
                Ok(result) => Some(result),
                Err(End::Error(_)) => None,
                Err(end) => return Err(end),
            };
            Ok(Ending { allowed: runner.path.allowed.clone(), result, is_behind_walk: runner.path.reach.is_some() })
        });
        endings.ok().filter(|_| runner.dropped.is_empty())
    }

    fn fitting<'e, T>(&self, endings: &'e [Ending<T>], state: &[u64]) -> Vec<&'e Ending<T>> {
        let facts = self.slots.facts_of(state);
        endings.iter().filter(|ending| facts.is_subset(&ending.allowed)).collect()
    }

    fn describe(&self, what: &str, state: &[u64]) -> String {
        let state = self.model.evaluator(self.budget).spell_state(&self.model.layout.unpack(state));
        format!("\n{}\nfor `{what}`\nwhere {state}", self.model.program.source.text)
    }

    fn quote(&self, expression: &Expr) -> &str {
        &self.model.program.source.text[expression.span.start..expression.span.end]
    }

    /// Each state is on just one path, which has its value or its error.
    fn check_value(&self, expression: &Expr, coverage: &mut Coverage) {
        let endings = self.endings(None, |runner| {
            let symbol = runner.value(expression)?;
            match runner.known(&symbol) {
                Err(End::Error(_)) => panic!("a symbol failed late in {}", self.quote(expression)),
                other => other,
            }
        });
        let Some(endings) = endings.filter(|all| all.iter().all(|ending| !ending.is_behind_walk)) else {
            coverage.misfits += 1;
            return;
        };
        for state in &self.states {
            let real = self.model.evaluator_in(state, self.budget).evaluate(expression).ok();
            let found: Vec<_> = self.fitting(&endings, state).iter().map(|ending| &ending.result).collect();
            assert_eq!(found, [&real], "{}", self.describe(self.quote(expression), state));
            coverage.errors += usize::from(real.is_none());
        }
        coverage.values += 1;
        coverage.add_operations(expression);
    }

    /// As a goal, a condition is exact in each state that the pairs allow. These rule out some pairs at random.
    fn check_goal(&self, condition: &Expr, seed: u64, coverage: &mut Coverage) {
        let pairs = |a: usize, b: usize| a == b || !hash(&[seed, a.min(b) as u64, a.max(b) as u64]).is_multiple_of(41);
        let Some(endings) = self.endings(Some(&pairs), |runner| runner.meet(condition)) else { return };
        for state in &self.states {
            let facts = self.slots.facts_of(state);
            if !facts.ones().all(|a| facts.ones().all(|b| pairs(a, b))) {
                continue;
            }
            let real = self.model.evaluator_in(state, self.budget).holds(condition).ok();
            let fitting = self.fitting(&endings, state);
            if let Some(found) = verdict(&fitting, real.is_none(), || self.describe(self.quote(condition), state)) {
                assert_eq!(Some(!found.is_empty()), real, "{}", self.describe(self.quote(condition), state));
                coverage.goals += found.len();
            }
        }
    }

    /// The ways that fit a state give its successors, in order.
    fn check_move(&self, movement: &Move, coverage: &mut Coverage) {
        let Some(endings) = self.endings(None, |runner| runner.make_move(movement)) else {
            coverage.misfits += 1;
            return;
        };
        for state in &self.states {
            let real = self.evaluated(movement, state);
            let fitting = self.fitting(&endings, state);
            let Some(mut ways) = verdict(&fitting, real.is_none(), || self.describe(&movement.name, state)) else {
                continue;
            };
            ways.retain(|way| self.is_approached(way, state));
            let found = without_repeats(ways.iter().map(|way| (self.follow(way, state), way.cost)));
            assert_eq!(Some(found), real, "{}", self.describe(&movement.name, state));
            coverage.successors += ways.iter().filter(|way| !way.writes.is_empty()).count();
            coverage.walks += ways.iter().filter(|way| way.approach.is_some()).count();
        }
    }

    /// `None` for an error.
    fn evaluated(&self, movement: &Move, state: &[u64]) -> Option<Successors> {
        let mut evaluator = self.model.evaluator(self.budget);
        evaluator.enter(self.model.layout.values(state));
        let mut successors = Vec::new();
        let outcome = evaluator.each_choice(movement, &mut |evaluator, _| {
            if let Some(cost) = evaluator.make_move(movement)? {
                let mut next = state.to_vec();
                self.model.pack_changes(evaluator, &mut next)?;
                successors.push((next, cost));
            }
            Ok(ControlFlow::Continue(()))
        });
        outcome.ok().map(|_| without_repeats(successors.into_iter()))
    }

    /// Whether the walker, if there is one, can get to the cell that the way begins at.
    fn is_approached(&self, way: &Way, state: &[u64]) -> bool {
        let Some(approach) = &way.approach else { return true };
        let walker = &self.slots.all[approach.slot];
        let facts = self.slots.facts_of(state);
        let is_free = |cell: usize| {
            approach.obstacles[cell].as_ref().is_some_and(|own| own.iter().all(|&fact| !facts.contains(fact.into())))
        };
        let mut area = BTreeSet::new();
        let mut waiting = vec![usize::from(walker.read(state)) - walker.facts.start];
        while let Some(cell) = waiting.pop() {
            if area.insert(cell) {
                let ahead =
                    approach.steps.walk().filter_map(|step| binary(Operator::Add, &walker.values[cell], &step).ok());
                waiting.extend(
                    ahead.filter_map(|next| walker.values.binary_search(&next).ok()).filter(|&next| is_free(next)),
                );
            }
        }
        area.iter().any(|cell| way.guard.contains(walker.facts.start + cell))
    }

    fn follow(&self, way: &Way, state: &[u64]) -> Vec<u64> {
        let mut next = state.to_vec();
        for write in &way.writes {
            let fact = match write {
                Write::Constant(fact) => *fact,
                Write::Copied(_, from, cases) => {
                    cases.iter().find(|case| case.0 == self.slots.all[*from].read(state)).unwrap().1
                }
            };
            self.slots.write(fact, &mut next);
        }
        next
    }
}

/// The results of the paths that fit a state, or `None` if one is an error. Checks that there is such a path if the
/// evaluator has an error, and otherwise none but behind a walk.
fn verdict<'e, T>(fitting: &[&'e Ending<T>], has_error: bool, describe: impl Fn() -> String) -> Option<Vec<&'e T>> {
    let results: Option<Vec<&T>> = fitting.iter().map(|ending| ending.result.as_ref()).collect();
    if has_error {
        assert!(results.is_none(), "an error was missed in {}", describe());
    } else {
        let is_true = |ending: &&Ending<T>| ending.result.is_some() || ending.is_behind_walk;
        assert!(fitting.iter().all(is_true), "an error was made up in {}", describe());
    }
    results
}

fn without_repeats(successors: impl Iterator<Item = (Vec<u64>, i64)>) -> Successors {
    let mut seen = BTreeSet::new();
    successors.filter(|successor| seen.insert(successor.clone())).collect()
}

/// Compares the goal, each move, and each expression that a move named `probe…` binds.
fn check_program(source: &str, seed: u64, coverage: &mut Coverage) {
    let budget = Budget::new(Limits::default());
    let Some(model) = model(&program("random.pz", source), &budget) else { return };
    let trial = Trial::new(&model, &budget);
    model.program.goal.iter().for_each(|goal| trial.check_goal(goal, seed, coverage));
    for movement in &model.program.moves {
        match movement.body.first().map(|statement| &statement.effect) {
            Some(Effect::Let(_, expression)) if movement.name.starts_with("probe") => {
                trial.check_value(expression, coverage);
                if *expression.ty == Type::Bool {
                    trial.check_goal(expression, seed, coverage);
                }
            }
            _ => trial.check_move(movement, coverage),
        }
    }
}

#[test]
fn paths_agree_with_the_evaluator_in_every_state_of_random_programs() {
    let count: usize = std::env::var("PZ_RANDOM_PROGRAMS").map_or(200, |count| count.parse().unwrap());
    let mut coverage = Coverage::default();
    with_deep_stack(|| {
        (0..count as u64).for_each(|seed| check_program(&random::small_puzzle(seed), seed, &mut coverage))
    });
    let patterns = "state row: list of 0..2 size 3 = [2, 0, 1]
        move probe0 { let _value = distinct(row) }
        move probe1 { let _value = runs([n > 0 for n in row]) }
        move probe2 { let _value = connected(set(row), {1}) }";
    check_program(patterns, 0, &mut coverage);
    println!("{coverage:?}");
    let builtins = Builtin::ALL.iter().map(|builtin| builtin.name());
    let names = builtins.chain(Operator::ALL.iter().map(|operator| operator.symbol()));
    let missing: Vec<&str> = names.filter(|name| !coverage.operations.contains(name)).collect();
    assert!(missing.is_empty(), "never compared: {missing:?}");
    let Coverage { misfits, values, errors, goals, successors, walks, .. } = coverage;
    assert!(misfits < count && values > 10 * count && walks > count / 2);
    assert!(errors.min(goals).min(successors) > 20 * count);
}

/// The coverage of one expression over these variables, as a value and, if it is a condition, as a goal.
fn check_probe(variables: &str, expression: &str) -> Coverage {
    let mut coverage = Coverage::default();
    check_program(&format!("{variables}\nmove probe {{ let _value = {expression} }}"), 0, &mut coverage);
    coverage
}

#[test]
fn a_list_of_sets_is_sorted_by_order_and_not_by_subset() {
    assert_eq!(check_probe("state a: list of {{1}, {2}} size 2 = [{2}, {1}]", "a == sorted(a)").values, 1);
}

#[test]
fn a_flood_that_can_leave_the_walkers_domain_is_a_misfit() {
    let variables = "state p: cells(1, 3) = (0, 0)\nstate shut: set of cells(1, 3) = {}";
    assert_eq!(check_probe(variables, "(0, 3) in keys(distances(p, cells(1, 4) - shut, orthogonal))").misfits, 1);
    assert_eq!(
        check_probe(variables, "(0, 4) in keys(distances(p, cells(1, 3) - shut | {(0, 4)}, {right}))").values,
        1
    );
}

#[test]
fn distances_in_a_graph_are_no_walk() {
    let variables = "state p: 0..3 = 0\nstate next: set of 0..3 = {}";
    for graph in ["{0: {1}, 1: {2}}", "{0: next, 1: {2}}", "{0: {2: len(next) - 1}}"] {
        let coverage = check_probe(variables, &format!("2 in keys(distances(p, {graph}))"));
        assert_eq!((coverage.values, coverage.walks), (1, 0), "{graph}");
    }
}

#[test]
fn a_flood_from_a_set_is_no_walk() {
    let variables = "state from: {{(0, 0)}, {(0, 2)}} = {(0, 0)}\nstate open: set of cells(1, 3) = {}";
    assert_eq!(check_probe(variables, "(0, 1) in keys(distances(from, open, orthogonal))").values, 1);
}

#[test]
fn a_sum_overflows_just_when_its_total_does() {
    let variables = "state a: list of {-9223372036854775807, 9223372036854775807} size 3 = [9223372036854775807] * 3";
    for expression in ["sum(a)", "len([sum(a), 0])"] {
        assert_eq!(check_probe(variables, expression).errors, 2);
    }
}

#[test]
fn any_and_all_have_no_error_in_an_item_that_they_do_not_reach() {
    let variables = "state a: list of 0..1 size 2 = [0, 0]";
    for expression in ["any(1 // n == 1 for n in a)", "all(1 // n == 0 for n in a)"] {
        assert_eq!(check_probe(variables, expression).errors, 2);
    }
}

#[test]
fn random_texts_are_compared_a_stretch_at_a_time() {
    let variables = "state a: list of {1, 2, 11, 12} size 3 = [1, 1, 1]
                     state w: list of {\"\", \"1\", \"é\", \"1é\"} size 2 = [\"\", \"\"]";
    let stretches = [
        ("join(a)", &["111", "1112", "12112"][..]),
        ("join(a[0..1], \"1\")", &["111", "11112"]),
        ("join(w, w[0])", &["", "11é", "éé"]),
        ("f\"{a[0]},{w[1]}{a[0] > a[1]}\"", &["1,false", "11,1étrue"]),
        ("w[0]", &["", "1", "1é"]),
        ("text(a[2])", &["1", "12"]),
    ];
    let mut random = fastrand::Rng::with_seed(0);
    let mut goals = 0;
    for _ in 0..40 {
        let [(left, heads), (right, tails)] = [(); 2].map(|()| random.choice(stretches).unwrap());
        let whole = [heads, tails].map(|texts| *random.choice(texts).unwrap()).concat();
        let test = random.choice(["== \"?\"", "!= \"?\"", "in {\"?\", \"1?\"}", "in \"?1\""]).unwrap();
        let coverage = check_probe(variables, &format!("{left} + {right} {}", test.replace('?', &whole)));
        assert_eq!(coverage.values, 1);
        goals += coverage.goals;
    }
    assert!(goals > 1000);
}
