//! Compares the rules, their invariants and every table with brute force, on each state of small puzzles.
//!
//! `PZ_RANDOM_PROGRAMS` says how many random puzzles to try.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{model_of, random};
use crate::budget::{Budget, Limits};
use crate::guidance::misfit::{Effort, Misfit};
use crate::guidance::rules::{Rule, RuleSpace, Rules};
use crate::guidance::slots::{Derivation, Fact};
use crate::guidance::tables::{Bound, Growth, Lookup, Tables};
use crate::model::Model;
use crate::search::{DEAD_END, Work};

/// Tables are compared at each size up to this.
const MOST_BYTES: usize = 1 << 16;

type State = Vec<u64>;

/// Those that are not avoided.
fn starts(model: &Model, budget: &Budget) -> Vec<State> {
    let mut starts = Vec::new();
    let keep = |start: &[u64]| {
        if !model.evaluator_in(start, budget).is_avoided()? {
            starts.push(start.to_vec());
        }
        Ok(ControlFlow::Continue(()))
    };
    model.each_start(budget, keep).unwrap();
    starts
}

/// States and their real moves, by the evaluator alone.
#[derive(Default)]
struct Graph {
    states: Vec<State>,
    numbers: HashMap<State, usize>,
    moves: Vec<Vec<(usize, i64)>>,
    goals: Vec<usize>,
}

impl Graph {
    fn number(&mut self, state: State) -> usize {
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }

    /// Adds all that a state leads to, and gives its number. `None` if there is an error on the way.
    fn explore(&mut self, from: State, model: &Model, budget: &Budget) -> Option<usize> {
        let root = self.number(from);
        while let Some(state) = self.states.get(self.moves.len()).cloned() {
            let mut evaluator = model.evaluator(budget);
            evaluator.enter(model.layout.values(&state));
            if evaluator.is_goal().ok()? {
                self.goals.push(self.moves.len());
            }
            let mut moves = Vec::new();
            for movement in &model.program.moves {
                let tried = evaluator.each_choice(movement, &mut |evaluator, _| {
                    if let Some(cost) = evaluator.make_move(movement)? {
                        let mut next = state.clone();
                        model.pack_changes(evaluator, &mut next)?;
                        moves.push((self.number(next), cost));
                    }
                    Ok(ControlFlow::Continue(()))
                });
                tried.map(drop).ok()?;
            }
            self.moves.push(moves);
        }
        Some(root)
    }

    fn costs_to_goal(&self) -> Vec<i64> {
        let mut backwards = vec![Vec::new(); self.states.len()];
        for (state, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&(next, cost)| backwards[next].push((state, cost)));
        }
        least_costs(&backwards, &self.goals)
    }
}

/// From these states to each, or `DEAD_END`.
fn least_costs(moves: &[Vec<(usize, i64)>], from: &[usize]) -> Vec<i64> {
    let mut costs = vec![DEAD_END; moves.len()];
    let mut waiting: BTreeSet<(i64, usize)> = from.iter().map(|&state| (0, state)).collect();
    while let Some((so_far, state)) = waiting.pop_first() {
        if costs[state] == DEAD_END {
            costs[state] = so_far;
            waiting.extend(moves[state].iter().map(|&(next, cost)| (so_far + cost, next)));
        }
    }
    costs
}

/// The plain meaning of a rule. `None` if it does not apply.
fn applied(rule: &Rule, rules: &Rules, state: &[u64]) -> Option<State> {
    if !rules.slots.all.iter().all(|slot| rule.guard.contains(slot.read(state).into())) {
        return None;
    }
    let mut next = state.to_vec();
    let changes = rule.changes.iter().filter(|&&(from, _)| rules.slots.owner(from).read(state) == from);
    changes.for_each(|&(_, to)| rules.slots.write(to, &mut next));
    Some(next)
}

/// The states that the steps of the walk lead to.
fn area(rules: &Rules, state: &[u64]) -> Vec<State> {
    let mut area = vec![state.to_vec()];
    let mut done = 0;
    while let Some(here) = area.get(done).cloned() {
        for next in rules.all.iter().filter(|rule| rule.is_step).filter_map(|rule| applied(rule, rules, &here)) {
            if !area.contains(&next) {
                area.push(next);
            }
        }
        done += 1;
    }
    area
}

/// Exact rules make just the real moves, in order, and loose ones at least those. Each can be taken back.
fn check_rules(rules: &Rules, graph: &Graph, source: &str) {
    let reversed = rules.reversed(&[]);
    for (number, state) in graph.states.iter().enumerate() {
        assert!(rules.cover(state), "an invariant is broken in\n{source}");
        let area = area(rules, state);
        let mut made = Vec::new();
        for (rule, back) in rules.all.iter().zip(&reversed.all).filter(|(rule, _)| !rule.is_step) {
            for (here, next) in area.iter().filter_map(|here| Some((here, applied(rule, rules, here)?))) {
                assert_eq!(applied(back, rules, &next).as_ref(), Some(here), "a rule is not one-to-one in\n{source}");
                made.push((next, rule.cost));
            }
        }
        let tidy = |mut moves: Vec<(State, i64)>| {
            let mut seen = BTreeSet::new();
            moves.retain(|step| !area.contains(&step.0) && seen.insert(step.clone()));
            moves
        };
        let real = tidy(graph.moves[number].iter().map(|&(next, cost)| (graph.states[next].clone(), cost)).collect());
        let is_goal = graph.goals.binary_search(&number).is_ok();
        let meets_goal = rules.goals.iter().any(|goal| rules.slots.facts_of(state).is_subset(goal));
        if rules.loose.is_none() {
            assert_eq!((tidy(made), meets_goal), (real, is_goal), "in\n{source}");
        } else {
            assert!(real.iter().all(|step| made.contains(step)) && (meets_goal || !is_goal), "in\n{source}");
        }
    }
}

/// Checks each size of table against the true costs, and gives them.
fn check_tables(rules: Arc<Rules>, from: &[u64], graph: &Graph, costs: &[i64], source: &str) -> Vec<Arc<Bound>> {
    let budget = Budget::new(Limits::default());
    let Ok(mut growth) = Growth::new(&RuleSpace::new(rules), from, &budget) else { return Vec::new() };
    let mut bounds = vec![growth.bound.clone()];
    while growth.next.is_some_and(|(_, bytes)| bytes < MOST_BYTES) {
        growth.grow(&budget, 2).unwrap();
        bounds.push(growth.bound.clone());
    }
    for bound in &bounds {
        let mut lookup = Lookup::new(bound.clone());
        for (state, &cost) in graph.states.iter().zip(costs) {
            let low = lookup.of(state);
            assert!(low <= cost, "{} gave {low}, and not at most {cost}, in\n{source}", bound.describe());
        }
    }
    bounds
}

/// States that the moves may never make, but that the rules claim to cover: `canonical`'s, and some made at random.
fn strays(rules: &Rules, graph: &Graph, model: &Model, budget: &Budget) -> Vec<State> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut strays = Vec::new();
    for _ in 0..200 {
        let mut state = random.choice(&graph.states).unwrap().clone();
        strays.push(model.representative(&state, budget).unwrap());
        for _ in 0..2 {
            rules.slots.write(random.usize(..rules.slots.fact_count()) as Fact, &mut state);
        }
        strays.push(state);
    }
    strays.retain(|state| rules.cover(state) && !graph.numbers.contains_key(state));
    strays.truncate(3);
    strays
}

/// Gives what the puzzle turned out to have.
fn check_puzzle(source: &str) -> BTreeSet<&'static str> {
    let budget = &Budget::new(Limits::default());
    let model = &model_of(source, budget);
    let starts = starts(model, budget);
    let words = starts.concat();
    let rules = match Rules::of(model, &words, &mut Effort::new(budget, Work::MAX)) {
        Ok(rules) => rules,
        Err(misfit) => {
            assert!(!matches!(misfit, Misfit::Fault(_)), "{misfit:?} in\n{source}");
            return ["misfit"].into();
        }
    };
    let mut graph = Graph::default();
    let explore = |graph: &mut Graph, state: &State| graph.explore(state.clone(), model, budget);
    let Some(roots) = starts.iter().map(|start| explore(&mut graph, start)).collect::<Option<Vec<usize>>>() else {
        assert!(rules.loose.is_some(), "an error was missed in\n{source}");
        return ["error"].into();
    };
    let reachable = graph.states.len();
    for stray in strays(&rules, &graph, model, budget).iter().filter(|_| rules.loose.is_none()) {
        assert!(explore(&mut graph, stray).is_some(), "an error was missed in\n{source}");
    }
    check_rules(&rules, &graph, source);

    let left = graph.costs_to_goal();
    let least = roots.iter().map(|&root| left[root]).min().unwrap();
    let is_hopeless = rules.are_hopeless(&words);
    assert!(least == DEAD_END || !is_hopeless, "a solution was ruled out in\n{source}");
    let bounds = check_tables(rules.clone(), &words, &graph, &left, source);
    if rules.loose.is_none() {
        let back = Arc::new(rules.reversed(&RuleSpace::new(rules.clone()).settled(&words)));
        check_tables(back, &graph.states[reachable - 1], &graph, &least_costs(&graph.moves, &roots), source);
    }

    let is_sum = |bound: &Arc<Bound>| matches!(&bound.tables, Tables::Groups(groups) if groups.sums[0].len() > 1);
    let derivations = || rules.slots.all.iter().filter_map(|slot| slot.derivation.as_ref());
    let features = [
        ("tables", !bounds.is_empty()),
        ("exact", rules.loose.is_none()),
        ("loose", rules.loose.is_some()),
        ("usual size", (50..=20_000).contains(&reachable)),
        ("long solution", (3..DEAD_END).contains(&least)),
        ("no solution", least == DEAD_END),
        ("many starts", starts.len() > 1),
        ("walk", rules.walk.is_some()),
        ("blocks", rules.pieces.blocks.is_some()),
        ("tuple", derivations().any(|derivation| matches!(derivation, Derivation::Tuple(_)))),
        ("vacancy", derivations().any(|derivation| matches!(derivation, Derivation::Vacancy(..)))),
        ("strays", graph.states.len() > reachable),
        ("parity", is_hopeless && !rules.goals.is_empty()),
        ("sums", bounds.iter().any(is_sum)),
        ("crowds", bounds.iter().any(|bound| matches!(bound.tables, Tables::Crowds(_)))),
    ];
    features.into_iter().filter(|&(_, is_there)| is_there).map(|(name, _)| name).collect()
}

#[test]
fn rules_and_tables_agree_with_brute_force_on_random_puzzles() {
    let count: usize = std::env::var("PZ_RANDOM_PROGRAMS").map_or(120, |count| count.parse().unwrap());
    let mut seen = HashMap::<&str, usize>::new();
    for seed in 0..count as u64 {
        let source = random::puzzle(seed).replace("param variant = 0", &format!("param variant = {}", seed % 5));
        check_puzzle(&source).into_iter().for_each(|feature| *seen.entry(feature).or_default() += 1);
    }
    println!("{seen:?}");
    let at_least = |features: &[&str], least: usize| features.iter().all(|feature| seen.get(feature) >= Some(&least));
    assert!(at_least(&["tables", "exact", "usual size"], count * 3 / 4));
    assert!(at_least(&["long solution", "no solution"], count / 5));
    assert!(at_least(&["loose", "many starts", "walk", "blocks", "strays", "parity", "sums", "crowds"], 1));
    assert!(at_least(&["tuple", "vacancy"], 1));
}

#[test]
fn parity_rules_out_just_the_boards_that_cannot_be_solved() {
    for number in 0..12 {
        let mut tiles = [0, 1, 2, 3, 4, 5];
        fastrand::Rng::with_seed(number).shuffle(&mut tiles);
        let features = check_puzzle(&format!(
            "state tile[c in cells(2, 3)]: 0..5 = {tiles:?}[c.row * 3 + c.col]
             state gap: cells(2, 3) = find(tile, 0)
             move slide(d in orthogonal) {{ require gap + d in cells(2, 3); tile[gap], tile[gap + d] = tile[gap + d], 0; gap += d }}
             goal values(tile) == [1, 2, 3, 4, 5, 0]"
        ));
        assert_eq!(features.contains("parity"), features.contains("no solution"), "{tiles:?}");
    }
}

#[test]
fn rules_do_not_cover_a_state_whose_blocks_are_alike() {
    // Both deals have the same suits and the same ranks, but only the first has no two cards alike.
    let source = |start: &str| {
        format!(
            "const deal = {start}
             state suit: list of 0..2 size 6 = deal[0]
             state rank: list of 0..2 size 6 = deal[1]
             move swap(i in 0..4) {{
               suit[i], suit[i + 1] = suit[i + 1], suit[i]
               rank[i], rank[i + 1] = rank[i + 1], rank[i] }}
             goal suit == [0, 0, 0, 1, 1, 1]"
        )
    };
    let budget = &Budget::new(Limits::default());
    let distinct = model_of(&source("[[0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]]"), budget);
    let with_twins = model_of(&source("[[0, 0, 0, 1, 1, 1], [0, 0, 2, 1, 1, 2]]"), budget);
    let rules = Rules::of(&distinct, &distinct.start, &mut Effort::new(budget, Work::MAX)).unwrap();
    let facts = rules.slots.facts_of(&with_twins.start);
    assert!(rules.pieces.blocks.is_some() && facts.ones().all(|fact| facts.is_subset(rules.pairs.with(fact))));
    assert!(rules.cover(&distinct.start) && !rules.cover(&with_twins.start));
}

#[test]
fn a_table_and_its_work_are_the_same_for_any_threads() {
    // Dear and free moves make entries that are lowered more than once, in an order that depends on the threads.
    let source = "state stack: list of 0..8 size 9 = [3, 6, 1, 5, 8, 2, 0, 4, 7]
                  move flip(k in 2..9) { stack = reversed(stack[0..<k]) + stack[k..<9]; cost [0, 1, 13][k % 3] + k % 2 }
                  goal stack == sorted(stack)";
    let budget = &Budget::new(Limits::default());
    let model = model_of(source, budget);
    let space = RuleSpace::new(Rules::of(&model, &model.start, &mut Effort::new(budget, Work::MAX)).unwrap());
    let tables = |growth: &Growth| match &growth.bound.tables {
        Tables::Groups(groups) => groups.tables().map(|table| table.entries.bytes().to_vec()).collect::<Vec<_>>(),
        Tables::Crowds(_) => unreachable!("no pancakes are alike"),
    };
    let [alone, shared] = [1, 3].map(|threads| {
        let mut growth = Growth::new(&space, &model.start, budget).unwrap();
        // A smaller table is not shared among three threads.
        while tables(&growth).iter().all(|table| table.len() < 1 << 18) {
            growth.grow(budget, threads).unwrap();
        }
        (growth.work, tables(&growth))
    });
    assert_eq!(alone.0, shared.0);
    assert!(alone.1 == shared.1);
}
