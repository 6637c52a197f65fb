//! Compares every table and every guided search with brute force, on each state of small puzzles.
//!
//! `PZ_RANDOM_PROGRAMS` says how many random puzzles to try.

mod random;
mod searches;
mod tables;
mod themes;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::audit::Audit;
use super::guide::Guide;
use super::misfit::{Effort, Misfit};
use super::rules::{RuleSpace, Rules};
use super::tables::{Bound, Growth, Lookup};
use super::watch::Samples;
use super::{Guidance, Log, Pace, Request, Shelf, Wanted};
use crate::budget::{Budget, Limits};
use crate::check::check;
use crate::codegen::{self, CodeCache, Space};
use crate::diagnostic::Source;
use crate::model::{Binding, Model};
use crate::search::{DEAD_END, Length, Path, Search, Strategy, Work};

thread_local! {
    /// A puzzle whose rules are to pass for those of the one that is searched.
    static IMPOSTOR: RefCell<Option<Model>> = const { RefCell::new(None) };
}

pub(super) fn forged_rules(starts: &[u64]) -> Option<Arc<Rules>> {
    let budget = Budget::new(Limits::default());
    IMPOSTOR.with_borrow(|model| Rules::of(model.as_ref()?, starts, &mut Effort::new(&budget, Work::MAX)).ok())
}

fn model_of(source: &str, budget: &Budget) -> Model {
    let checked = check(&Source::new("test.pz", source));
    let mut binding = Binding::new(checked.program.unwrap_or_else(|| panic!("{source}\n{:?}", checked.diagnostics)));
    binding.advance(None, budget, &mut |_, _| Ok(None)).unwrap();
    Model::new(binding, budget).unwrap()
}

/// Every reachable state, by the evaluator alone. The start is the first.
struct Graph {
    states: Vec<Vec<u64>>,
    moves: Vec<Vec<(usize, i64)>>,
    goals: Vec<usize>,
}

impl Graph {
    /// `None` if some state has an error.
    fn of(model: &Model, start: &[u64], budget: &Budget) -> Option<Graph> {
        let mut graph = Graph { states: vec![start.to_vec()], moves: Vec::new(), goals: Vec::new() };
        let mut numbers = HashMap::from([(start.to_vec(), 0)]);
        while let Some(state) = graph.states.get(graph.moves.len()).cloned() {
            graph.goals.extend(model.evaluator_in(&state, budget).is_goal().ok()?.then_some(graph.moves.len()));
            let moves = model.moves(&state, budget).ok()?.into_iter().map(|played| {
                let number = *numbers.entry(played.state.clone()).or_insert(graph.states.len());
                graph.states.extend((number == graph.states.len()).then_some(played.state));
                (number, played.cost)
            });
            graph.moves.push(moves.collect());
        }
        Some(graph)
    }

    /// The least length from these states to each, or against the moves, from each to these.
    fn lengths(&self, from: &[usize], is_against: bool) -> Vec<Option<Length>> {
        let mut edges = vec![Vec::new(); self.states.len()];
        for (state, moves) in self.moves.iter().enumerate() {
            for &(next, cost) in moves {
                if is_against { edges[next].push((state, cost)) } else { edges[state].push((next, cost)) }
            }
        }
        let mut lengths = vec![None; self.states.len()];
        let mut waiting: BTreeSet<(Length, usize)> = from.iter().map(|&state| ((0, 0), state)).collect();
        while let Some((length, state)) = waiting.pop_first() {
            if lengths[state].is_none() {
                lengths[state] = Some(length);
                waiting.extend(edges[state].iter().map(|&(next, cost)| ((length.0 + cost, length.1 + 1), next)));
            }
        }
        lengths
    }

    /// The states of the first best solution in move order, after the start.
    fn first_solution(&self, left: &[Option<Length>]) -> Option<Vec<&[u64]>> {
        let (mut state, mut states) = (0, Vec::new());
        while left[state]? != (0, 0) {
            let is_best =
                |&&(next, cost): &&(usize, i64)| left[next].map(|rest| (rest.0 + cost, rest.1 + 1)) == left[state];
            state = self.moves[state].iter().find(is_best)?.0;
            states.push(&self.states[state][..]);
        }
        Some(states)
    }
}

/// Each size of table, up to a megabyte.
fn bounds(space: &RuleSpace, starts: &[u64], search: Search) -> Vec<Arc<Bound>> {
    let Ok(mut growth) = Growth::new(space, starts, search.budget) else { return Vec::new() };
    let mut bounds = vec![growth.bound.clone()];
    while growth.next.is_some_and(|(_, bytes)| bytes < 1 << 20) {
        growth.grow(search.budget, search.threads).unwrap();
        bounds.push(growth.bound.clone());
    }
    bounds
}

/// Gives the sum of the highest bounds, and of the exact costs, over the states that have one.
fn check_bounds(bounds: &[Arc<Bound>], graph: &Graph, exact: &[Option<Length>], source: &str) -> (i64, i64) {
    let mut sums = (0, 0);
    for bound in bounds {
        let mut lookup = Lookup::new(bound.clone());
        sums = (0, 0);
        for (state, exact) in graph.states.iter().zip(exact) {
            assert!(bound.rules.cover(state), "an invariant is broken in\n{source}");
            let (low, exact) = (lookup.of(state), exact.map_or(DEAD_END, |(cost, _)| cost));
            assert!(low <= exact, "{} gave {low}, and not at most {exact}, in\n{source}", bound.describe());
            sums = if exact == DEAD_END { sums } else { (sums.0 + low, sums.1 + exact) };
        }
    }
    sums
}

/// Runs one of the guide's engines alone. `None` if it takes too long, as IDA* may.
fn finish(mut guide: Guide, lane: usize) -> Option<(&'static str, Option<Path>)> {
    guide.engines.searches = vec![guide.engines.searches.swap_remove(lane)];
    while guide.is_complete || guide.tally.visited < 20_000 && guide.tally.bound < 500 {
        if let Some(answer) = guide.step().ok().expect("a search does not fail") {
            return Some((answer.method, answer.path));
        }
    }
    None
}

/// What was compared for one puzzle.
#[derive(Default)]
struct Compared {
    is_exact: bool,
    /// The highest bounds as a part of the exact costs.
    sharpness: f64,
    methods: BTreeSet<&'static str>,
}

fn compare(source: &str) -> Result<Compared, Misfit> {
    let (budget, cache) = (&Budget::new(Limits::default()), &CodeCache::default());
    let model = &model_of(source, budget);
    let problem = &Space::new(model, budget, codegen::Engine::Interpreter, cache);
    let search = Search { problem, budget, starts: &model.start, threads: 2 };
    let rules = Rules::of(model, search.starts, &mut Effort::new(budget, Work::MAX));
    if let Err(misfit) = &rules {
        assert!(!misfit.remark(&model.program.source).contains("fault in pz"), "{misfit:?} in\n{source}");
    }
    let space = Arc::new(RuleSpace::new(rules?));
    let Some(graph) = Graph::of(model, search.starts, budget) else {
        assert!(space.rules.loose.is_some(), "an error was missed in\n{source}");
        return Ok(Compared::default());
    };
    let (left, forwards) = (graph.lengths(&graph.goals, true), bounds(&space, search.starts, search));
    assert!(left[0].is_none() || !space.rules.are_hopeless(search.starts), "a solution was ruled out in\n{source}");
    let (low, exact) = check_bounds(&forwards, &graph, &left, source);
    let mut compared =
        Compared { is_exact: space.rules.loose.is_none(), sharpness: low as f64 / exact as f64, ..Compared::default() };
    if forwards.is_empty() || !compared.is_exact {
        return Ok(compared);
    }
    let back = RuleSpace::new(Arc::new(space.rules.reversed(&space.settled(search.starts))));
    let backwards = bounds(&back, &graph.states[graph.states.len() - 1], search);
    check_bounds(&backwards, &graph, &graph.lengths(&[0], false), source);

    if space.rules.are_hopeless(search.starts) {
        return Ok(compared);
    }
    let (shelf, samples) = (&Shelf::default(), &Samples::default());
    let guide = |strategy| {
        let guidance = Guidance::Named(strategy);
        let request = Request { model, search, guidance, wanted: Wanted::First, shelf, pace: Pace::default() };
        let audit = Audit::of_rules(model, search.starts, samples, &mut Effort::new(budget, Work::MAX)).ok()?;
        Guide::new(request, audit, 1).ok()
    };
    for strategy in [Strategy::IdaStar, Strategy::AStar] {
        for lane in 0..guide(strategy).map_or(0, |guide| guide.engines.searches.len()) {
            let Some((method, path)) = finish(guide(strategy).unwrap(), lane) else { continue };
            assert_eq!(path.as_ref().map(|path| path.length().0), left[0].map(|left| left.0), "{method} in\n{source}");
            // With free moves, IDA* promises the least cost but not the fewest steps.
            let may_dawdle = strategy == Strategy::IdaStar && space.rules.moves().any(|rule| rule.cost == 0);
            if model.program.canonical.is_none() && !may_dawdle {
                let states = path.as_ref().map(|path| path.steps().map(|(state, _)| state).collect());
                assert_eq!(states, graph.first_solution(&left), "{method} in\n{source}");
            }
            compared.methods.insert(method);
        }
    }
    Ok(compared)
}

#[test]
fn bounds_and_searches_agree_with_brute_force_on_random_puzzles() {
    let count = std::env::var("PZ_RANDOM_PROGRAMS").map_or(24, |count| count.parse().unwrap());
    let all: Vec<Compared> = (0..count).filter_map(|seed| compare(&random::puzzle(seed)).ok()).collect();
    assert!(all.iter().filter(|compared| compared.is_exact).count() * 2 > count as usize, "too few puzzles fit");
    assert!(all.iter().flat_map(|compared| &compared.methods).collect::<BTreeSet<_>>().len() >= 4);
}

/// The forged rules lack a short cut that only a state far from the start has, so the first samples cannot notice.
#[test]
fn a_wrong_rule_is_noticed_and_the_search_goes_on_blind() {
    let puzzle = |stride: i64| {
        format!(
            "state x: 0..200 = 0\nstate y: 0..200 = 0
             move east {{ require x < 200; x += 1 }}
             move north {{ require x >= 190 and y + {stride} <= 200; y += {stride} }}
             goal y == 200"
        )
    };
    let (budget, cache) = (&Budget::new(Limits::default()), &CodeCache::default());
    let model = &model_of(&puzzle(2), budget);
    IMPOSTOR.set(Some(model_of(&puzzle(1), budget)));
    let problem = &Space::new(model, budget, codegen::Engine::Interpreter, cache);
    let search = Search { problem, budget, starts: &model.start, threads: 1 };
    let pace = Pace { first_turn: 4, head_start: 0, share: 1e6 };
    for guidance in [Guidance::Auto(Strategy::Bfs), Guidance::Named(Strategy::AStar), Guidance::Greedy] {
        let mut log = Log::default();
        let request = Request { model, search, guidance, wanted: Wanted::First, shelf: &Shelf::default(), pace };
        let length = request.solve(&mut log).unwrap().expect("there is a solution").length().0;
        assert!(length == 290 || guidance == Guidance::Greedy, "{guidance:?} gave {length}");
        assert!(log.warning.is_some_and(|warning| warning.contains("the rules disagree")), "{guidance:?}");
    }
}

/// Each puzzle must get exact rules, and bounds of at least this part of the true costs.
fn check_spellings(spellings: &[String], sharpness: f64) {
    for source in spellings {
        let compared = compare(source).unwrap_or_else(|misfit| panic!("{misfit:?} in\n{source}"));
        assert!(compared.is_exact && compared.sharpness >= sharpness, "{} in\n{source}", compared.sharpness);
    }
}

#[test]
fn sliding_tiles_fit_however_they_are_written() {
    let table = "const board = cells(2, 3)\nstate tile[c in board]: 0..5 = [4, 1, 2, 5, 0, 3][c.row * 3 + c.col]";
    let solved = "goal values(tile) == [1, 2, 3, 4, 5, 0]";
    let spellings = [
        format!(
            "{table}\nstate gap: board = (1, 1)
             move slide(d in orthogonal) {{ require gap + d in board; tile[gap], tile[gap + d] = tile[gap + d], 0; gap += d }}
             goal count(tile[c] != (c.row * 3 + c.col + 1) % 6 for c in board) == 0"
        ),
        format!(
            "{table}\nproc swap(a, b) {{ if a == b {{ return }}; tile[a], tile[b] = tile[b], tile[a] }}
             move slide(c in board, d in orthogonal) {{ require c + d in board and tile[c + d] == 0; swap(c, c + d) }}\n{solved}"
        ),
        format!(
            "{table}\nmove slide(t in 1..5) {{
               let from, gap = find(tile, t), first({{c for c in board if tile[c] == 0}})
               require manhattan(from, gap) == 1; tile = tile | {{from: 0, gap: t}} }}\n{solved}"
        ),
        "state at[t in 0..5]: cells(2, 3) = [(1, 1), (0, 1), (0, 2), (1, 2), (0, 0), (1, 0)][t]
         move slide(t in 1..5) { require manhattan(at[t], at[0]) == 1; at[t], at[0] = at[0], at[t] }
         goal all(at[t] == ((t - 1) // 3, (t - 1) % 3) for t in 1..5)"
            .into(),
        "state rows: list of (list of set(\"_abcde\") size 3) size 2 = [list(\"dab\"), list(\"e_c\")]
         move slide((r, c) in cells(2, 3), d in orthogonal) {
           let y, x = (r, c) + d
           require 0 <= y < 2 and 0 <= x < 3 and rows[y][x] == \"_\"
           rows[y][x] = rows[r][c]; rows[r][c] = \"_\" }
         goal [join(row) for row in rows] == [\"abc\", \"de_\"]"
            .into(),
    ];
    check_spellings(&spellings, 0.99);
}

#[test]
fn the_gap_is_the_anchor_however_it_is_kept() {
    let places = "const start = [(1, 1), (0, 1), (0, 2), (1, 2), (0, 0), (1, 0)]";
    let spellings = [
        "state at[t in 1..5]: cells(2, 3) = start[t]
         move slide(t in 1..5, d in orthogonal) { require at[t] + d in cells(2, 3) and at[t] + d not in values(at); at[t] += d }
         goal at[5] == (1, 1)",
        "state at[t in 0..5]: cells(2, 3) = start[t]
         move slide(t in 1..5) { require manhattan(at[t], at[0]) == 1; at[t], at[0] = at[0], at[t] }
         goal at[5] == (1, 1)",
        "state at[t in 1..5]: cells(2, 3) = start[t]\nstate gap: cells(2, 3) = start[0]
         move slide(d in orthogonal) { require gap + d in cells(2, 3); at[find(at, gap + d)] = gap; gap += d }
         goal at[5] == (1, 1)",
        "state y[t in 0..5]: 0..1 = start[t].row\nstate x[t in 0..5]: 0..2 = start[t].col
         move slide(t in 1..5, d in orthogonal) {
           require (y[t], x[t]) == (y[0], x[0]) + d
           y[t], x[t], y[0], x[0] = y[0], x[0], y[t], x[t] }
         goal y[5] == 1 and x[5] == 1",
        "state r: 0..1 = 1\nstate tile[c in cells(2, 3)]: 0..5 = find(start, c)\nstate c: 0..2 = 1
         move slide(d in orthogonal) {
           require (r, c) + d in cells(2, 3)
           tile[r, c] = tile[(r, c) + d]; r, c = (r, c) + d; tile[r, c] = 0 }
         goal tile[1, 1] == 5",
    ];
    let spellings = spellings.map(|rest| format!("{places}\n{rest}"));
    for source in &spellings {
        let budget = &Budget::new(Limits::default());
        let model = model_of(source, budget);
        let pieces = &Rules::of(&model, &model.start, &mut Effort::new(budget, Work::MAX)).unwrap().pieces;
        assert_eq!(pieces.anchors.first().map(|&kind| pieces.kinds[kind].spots.len()), Some(6), "{source}");
    }
    check_spellings(&spellings, 0.99);
}

#[test]
fn a_goal_may_allow_any_rotation() {
    let goals = [
        "all(ring[(i + 1) % 6] == (ring[i] + 1) % 6 for i in 0..5)",
        "any(all(ring[(i + k) % 6] == i for i in 0..5) for k in 0..5)",
        "ring in [[(i + k) % 6 for i in 0..5] for k in 0..5]",
    ];
    let rules = "state ring: list of 0..5 size 6 = [3, 5, 1, 0, 2, 4]
                 move swap(i in 0..5) { ring[i], ring[(i + 1) % 6] = ring[(i + 1) % 6], ring[i] }";
    check_spellings(&goals.map(|goal| format!("{rules}\ngoal {goal}")), 0.99);
}

#[test]
fn pancakes_fit_however_they_are_written() {
    let stack = "state stack: list of 1..6 size 6 = [3, 6, 1, 5, 2, 4]";
    let flip = "move flip(k in 2..6) { stack = [stack[k - 1 - i] if i < k else stack[i] for i in 0..5] }";
    let spellings = [
        format!("{stack}\n{flip}\ngoal stack == sorted(stack)"),
        format!("{stack}\n{flip}\ngoal all(stack[i] < stack[i + 1] for i in 0..4)"),
        format!(
            "{stack}\nmove flip(k in 0..4) {{ let i, j = k, 5; while i < j {{ stack[i], stack[j] = stack[j], stack[i]; i += 1; j -= 1 }} }}
             goal sum(abs(stack[i] - i - 1) for i in 0..5) == 0"
        ),
        "state depth[size in 0..5]: 0..5 = [2, 4, 0, 5, 3, 1][size]
         move flip(k in 1..5) { depth = {s: k - depth[s] if depth[s] <= k else depth[s] for s in 0..5} }
         goal all(depth[s] == s for s in 0..5)"
            .into(),
        "state stack: list of (-4..4) - {0} size 4 = [3, -1, 4, 2]
         move flip(k in 1..4) { stack = [-p for p in reversed(stack[0..<k])] + stack[k..<4] }
         goal stack == list(1..4)"
            .into(),
    ];
    check_spellings(&spellings, 0.99);
}

#[test]
fn a_twisting_puzzle_fits_however_it_is_written() {
    // Four pieces of two sides each. Each move sends three of them round, and turns two over.
    let rings = "const rings = [[0, 1, 2], [1, 2, 3], [0, 3, 2], [3, 1, 0]]
                 fn source(ring, i) = ring[(find(ring, i) + 1) % 3] if i in ring else i
                 fn flips(ring, i) = int(i in ring[0..1])";
    let spellings = [
        format!(
            "{rings}\nstate piece: list of 0..3 size 4 = [1, 2, 0, 3]\nstate side: list of 0..1 size 4 = [0, 1, 1, 0]
             move turn(ring in rings) {{
               piece = [piece[source(ring, i)] for i in 0..3]
               side = [(side[source(ring, i)] + flips(ring, i)) % 2 for i in 0..3] }}
             goal piece == [0, 1, 2, 3] and side == [0] * 4"
        ),
        format!(
            "{rings}\nstate sticker: list of set(\"abcd\") size 8 = list(\"bcdcbada\")
             move turn(ring in rings) {{
               sticker = [sticker[2 * source(ring, i) + (s + flips(ring, i)) % 2] for i in 0..3 for s in 0..1] }}
             goal sticker == list(\"abbccdda\")"
        ),
    ];
    check_spellings(&spellings, 0.99);
}

#[test]
fn hanoi_fits_however_it_is_written() {
    let spellings = [
        "state peg[d in 1..5]: 1..3 = 1
         move shift(d in 1..5, to in (1..3) - {peg[d]}) { require all(peg[s] not in {peg[d], to} for s in 1..<d); peg[d] = to }
         goal not any(p != 3 for p in values(peg))",
        "state on[p in 1..3]: set of 1..5 = 1..5 if p == 1 else {}
         move shift(from in 1..3, to in (1..3) - {from}) {
           require on[from] != {}
           let disc = min(on[from])
           require all(other > disc for other in on[to])
           on[from] -= {disc}; on[to] |= {disc} }
         goal len(on[3]) == 5",
    ];
    check_spellings(&spellings.map(String::from), 0.99);
}

#[test]
fn sokoban_fits_however_it_is_written() {
    let level =
        "const floor = cells(4, 5) - {(0, 0)}\nconst targets = {(1, 3), (2, 3), (2, 2)}\nstate player: floor = (3, 0)";
    let boxes = "state boxes: set of floor = {(1, 1), (1, 2), (2, 1)}";
    let spellings = [
        format!(
            "{level}\n{boxes}\nmove push(box in boxes, d in orthogonal) {{
               require box + d in floor - boxes and box - d in keys(distances(player, floor - boxes, orthogonal))
               boxes ^= {{box, box + d}}; player = box }}
             goal all(b in targets for b in boxes)"
        ),
        format!(
            "{level}\nstate full[c in floor]: bool = c in {{(1, 1), (1, 2), (2, 1)}}
             move push(at in keys(distances(player, {{c for c in floor if not full[c]}}, orthogonal)), d in orthogonal) {{
               require at + d in floor and at + d * 2 in floor and full[at + d] and not full[at + d * 2]
               full[at + d], full[at + d * 2], player = false, true, at + d }}
             goal all(full[c] for c in targets)"
        ),
        format!(
            "{level}\n{boxes}\nmove step(d in orthogonal) {{
               player += d; require player in floor; cost int(player in boxes)
               if player in boxes {{ require player + d in floor - boxes; boxes = boxes - {{player}} | {{player + d}} }} }}
             goal len(boxes & targets) == 3"
        ),
    ];
    check_spellings(&spellings, 0.99);
}
