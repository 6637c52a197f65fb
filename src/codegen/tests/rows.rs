//! Seeded bus networks, in which the state picks long constant lists and sets, and is looked for in them.

use fastrand::Rng;

use super::{compare, model, program};
use crate::budget::{Budget, Limits};
use crate::codegen::{CodeCache, Engine, Space};
use crate::host::with_deep_stack;
use crate::search::{Problem, Successors};

/// `AT` is `at in`, or a spelling of it that no index is made for.
const MOVES: [&str; 14] = [
    "(r in {i for i in keys(routes) if AT routes[i]}, to in routes[r]) {",
    "(r in [i for i in keys(routes) if len(routes[i]) > 2 and AT routes[i] if i != home], to in routes[r]) {",
    "(r in {i for i in reversed(list(keys(routes))) if AT routes[i]}, to in routes[r]) {",
    "(r in [i for i in list(keys(routes)) * 2 if AT routes[i]], to in routes[r]) {",
    "(r in {i for i in keys(routes) if AT routes[i] and 6 // (len(routes[i]) % 9) > 0}, to in routes[r]) {",
    "(r in {i for i in keys(routes) if 6 // len(routes[i]) < 6 and AT routes[i]}, to in routes[r]) {",
    "(r in keys(routes), to in routes[r]) { require AT routes[r]\n",
    "(r in keys(routes), to in drop_first(routes[r])) { require AT routes[r]\n",
    "(route in [routes[i] for i in keys(routes)], to in route) { require AT route\n",
    "(r in get(serving, at, []), to in routes[r]) { require to not in routes[home] or AT routes[home]\n",
    "(to in routes[get(serving, at, [home])[0]]) {",
    "(to in (routes[serving[at][0]] if at in keys(serving) else routes[home])) {",
    "(to in routes[home]) { require any(AT routes[i] and to in routes[i] for i in keys(routes))\n",
    "(to in routes[home]) { require count(to in routes[i] for i in keys(routes) if AT routes[i]) < 2\n",
];

fn network(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let stop = rng.choice(["n", "n * 1009 - 5000", "(n // 30, n % 30 * 7)", "f\"s{n}\""]).unwrap();
    let stops = rng.choice([300, 1500]).unwrap();
    let shortest = rng.choice([0, 3, 3]).unwrap();
    let mut rows = Vec::new();
    for _ in 0..rng.choice([5, 33, 70]).unwrap() {
        let length = if rng.u8(..10) == 0 { shortest } else { rng.usize(20..50) };
        rows.push((0..length).map(|_| rng.usize(..stops)).collect::<Vec<_>>());
    }
    let row = rng.choice(["[stop(n) for n in rows[i]]", "{stop(n) for n in rows[i]}"]).unwrap();
    let routes = match rng.u8(..3) {
        0 => format!("{{i * 3: {row} for i in keys(rows)}}"),
        1 => format!("{{f\"line {{i}}\": {row} for i in keys(rows)}}"),
        _ => format!("[{row} for i in keys(rows)]"),
    };
    let movement = MOVES[seed as usize % MOVES.len()];
    format!(
        "fn stop(n) = {stop}\nconst rows = {rows:?}\nconst routes = {routes}\nconst home = first(keys(routes))\n\
         const serving = group([(s, i) for i in keys(routes) for s in routes[i]])\n\
         state at: {{stop(n) for n in 0..<{stops}}} = stop(0)\nmove ride{movement} at = to }}\n"
    )
}

/// What the evaluator makes of some states: the successors of each, or `None` after an error.
fn successors(text: &str) -> Vec<Option<Vec<u64>>> {
    let budget = Budget::new(Limits::default());
    let cache = CodeCache::default();
    let model = model(&program("buses.pz", text), &budget).unwrap();
    let space = Space::new(&model, &budget, Engine::Interpreter, &cache);
    let mut out = Successors::new(1);
    (0..300).step_by(7).map(|stop| space.expand(&[stop], &mut out).ok().map(|()| out.states().to_vec())).collect()
}

#[test]
fn picked_rows_give_the_same_moves_with_an_index_without_one_and_natively() {
    let seeds: u64 = std::env::var("PZ_RANDOM_PROGRAMS").map_or(28, |count| count.parse().unwrap());
    let mut declined = Vec::new();
    for seed in 0..seeds {
        let text = network(seed).replace("AT", "at in");
        // An equation whose sides both name the item is no guard.
        let plain = network(seed).replace("AT routes[i]", "[at, at][len(routes[i]) % 2] in routes[i]");
        let plain = plain.replace("AT routes[r]", "[at, at][len(routes[r]) % 2] in routes[r]");
        let plain = plain.replace("AT route\n", "[at, at][len(route) % 2] in route\n").replace("AT", "at in");
        assert!(with_deep_stack(|| successors(&text) == successors(&plain)), "{text}");
        let compared = with_deep_stack(|| compare(program("buses.pz", &text), 100, 60)).unwrap();
        if !compared.stats.starts_with("engine: native;") {
            declined.push(format!("seed {seed}: {}", compared.stats));
        }
    }
    // Otherwise the comparison would show little.
    assert!(declined.len() as u64 <= seeds / 7, "{}", declined.join("\n"));
}
