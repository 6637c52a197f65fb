//! The strategies on seeded random graphs, with no language in between.

use std::collections::BTreeSet;

use super::{
    Cheapest, Flaw, Halt, Measure, Path, Plain, Problem, Resumable, Richest, Search, Stop, Strategy, Successors, Turn,
    Turns, Work,
};
use crate::budget::{Budget, Limit, Limits};

/// A state is the number of a node. The last is the goal.
struct Network(Vec<Vec<(u64, i64)>>);

impl Network {
    fn random(seed: u64, most_cost: i64) -> Network {
        let mut random = fastrand::Rng::with_seed(seed);
        let nodes = random.u64(2..14);
        let mut edges = || (0..random.usize(1..4)).map(|_| (random.u64(..nodes), random.i64(1..=most_cost))).collect();
        Network((0..nodes).map(|_| edges()).collect())
    }

    /// So many nodes, each with so many moves to those near it, whose weights are drawn by how far they lead.
    fn wide(seed: u64, nodes: i64, moves: usize, reach: i64, weight: fn(&mut fastrand::Rng, i64) -> i64) -> Network {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut edge = |from: i64| {
            let to = (from + random.i64(-reach..=reach)).clamp(0, nodes - 1);
            (to as u64, weight(&mut random, to - from))
        };
        Network((0..nodes).map(|from| (0..moves).map(|_| edge(from)).collect()).collect())
    }

    /// By Bellman and Ford: the least of `sign` times the weight to the goal, and then the fewest steps.
    fn best(&self, sign: i64) -> Option<(i64, u32)> {
        let mut best = vec![None; self.0.len()];
        best[0] = Some((0, 0));
        loop {
            let before = best.clone();
            for (from, edges) in self.0[..self.0.len() - 1].iter().enumerate() {
                let Some((weight, steps)) = best[from] else { continue };
                for &(to, more) in edges {
                    let offer = (weight + sign * more, steps + 1);
                    best[to as usize] = Some(best[to as usize].unwrap_or(offer).min(offer));
                }
            }
            if best == before {
                return best[self.0.len() - 1].map(|(weight, steps)| (sign * weight, steps));
            }
        }
    }

    fn least_cost(&self) -> Option<i64> {
        let mut waiting = BTreeSet::from([(0, 0)]);
        let mut done = BTreeSet::new();
        while let Some((cost, node)) = waiting.pop_first() {
            if node == self.0.len() - 1 {
                return Some(cost);
            } else if done.insert(node) {
                waiting.extend(self.0[node].iter().map(|&(next, price)| (cost + price, next as usize)));
            }
        }
        None
    }
}

impl Problem for Network {
    fn width(&self) -> usize {
        1
    }

    fn bits(&self) -> Option<u32> {
        Some(16)
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        out.begin(states.len());
        for &state in states {
            for &(next, cost) in &self.0[state as usize] {
                out.push(&[next], cost);
            }
            out.end_parent();
        }
        Ok(())
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        *out =
            states.iter().map(|&state| (what == Measure::Goal && state as usize == self.0.len() - 1).into()).collect();
        Ok(())
    }
}

fn nodes(path: &Option<Path>) -> Option<Vec<u64>> {
    Some(path.as_ref()?.steps().map(|(state, _)| state[0]).collect())
}

#[test]
fn a_search_that_pauses_finds_what_it_finds_at_one_go_and_gives_its_memory_back() {
    for (seed, strategy) in (0..200).flat_map(|seed| Strategy::ALL.map(|strategy| (seed, strategy))) {
        let has_costs = seed % 2 == 0;
        let network = Network::random(seed, if has_costs { 9 } else { 1 });
        let budget = Budget::new(Limits::default());
        let search = Search { problem: &network, budget: &budget, starts: &[0], threads: 1 };
        let whole = search.solve(strategy).unwrap();
        assert_eq!(whole.is_some(), network.least_cost().is_some(), "{strategy:?}, seed {seed}");
        if strategy.is_optimal(has_costs) {
            assert_eq!(whole.as_ref().map(|path| path.length().0), network.least_cost(), "{strategy:?}, seed {seed}");
        }
        let in_turns = Turns::new(vec![search.begin(strategy).unwrap(), Box::new(Idler(None))], 1).finish().unwrap();
        assert_eq!(nodes(&in_turns), nodes(&whole), "{strategy:?}, seed {seed}");
        assert_eq!(budget.bytes(), 0, "{strategy:?}, seed {seed}");
    }
}

#[test]
fn dijkstra_finds_the_best_where_each_state_has_many_ways_to_it() {
    let costs: [fn(&mut fastrand::Rng, i64) -> i64; 3] = [
        |random, far| random.i64(1..1 << 20) + far * far * 99,
        |random, far| random.i64(1..4) + far * far / 500,
        |random, far| far.abs() + random.i64(1..3),
    ];
    for seed in 0..12 {
        let network = Network::wide(seed, 1500, 150, 200, costs[seed as usize % 3]);
        let budget = Budget::new(Limits::default());
        let search = Search { problem: &network, budget: &budget, starts: &[0], threads: 1 };
        let best = network.best(1);
        assert_eq!(search.solve(Strategy::Dijkstra).unwrap().map(|path| path.length()), best, "seed {seed}");
        let counted = Cheapest::find(search, Strategy::Dijkstra).unwrap();
        assert_eq!(counted.map(|cheapest| cheapest.path.length()), best, "seed {seed}");
    }
}

#[test]
fn the_greatest_gain_is_found_where_moves_can_be_undone() {
    for seed in 0..150 {
        // A move forwards gains at most what the way back loses.
        let mut network = Network::wide(seed, 120, 4, 6, |random, far| 9 * far - random.i64(0..20));
        let budget = Budget::new(Limits::default());
        let find =
            |problem: &Network| Richest::find(Search { problem, budget: &budget, starts: &[0], threads: 1 }, false);
        let best = network.best(-1);
        let path = find(&network).unwrap().path();
        assert_eq!(path.as_ref().map(Path::length), best, "seed {seed}");
        if let Some(nodes) = nodes(&path) {
            network.0[nodes[nodes.len() / 2] as usize].push((0, 1_000));
            assert!(matches!(find(&network), Err(Stop::Flaw(Flaw::GainingCycle(_), _))), "seed {seed}");
        }
    }
}

/// A search that never gets anywhere, or that stops at this limit.
struct Idler(Option<Limit>);

impl Resumable for Idler {
    type Answer = Option<Path>;

    fn resume(&mut self, _: Work) -> Result<Turn<Option<Path>>, Stop> {
        self.0.map_or(Ok(Turn::Paused), |limit| Err(limit.into()))
    }
}

#[test]
fn only_a_lack_of_memory_leaves_the_race_to_the_others() {
    let budget = Budget::new(Limits::default());
    let search = Search { problem: &Network(vec![vec![(1, 1)], vec![]]), budget: &budget, starts: &[0], threads: 1 };
    let race = |limit| {
        Turns::<Plain>::new(vec![Box::new(Idler(Some(limit))), search.begin(Strategy::Bfs).unwrap()], 1).finish()
    };
    assert_eq!(nodes(&race(Limit::Memory(1)).unwrap()), Some(vec![1]));
    assert!(matches!(race(Limit::Interrupted), Err(Stop::Limit(Limit::Interrupted))));
    let alone = Turns::<Idler>::new(vec![Box::new(Idler(Some(Limit::Memory(1))))], 1).finish();
    assert!(matches!(alone, Err(Stop::Limit(Limit::Memory(1)))));
}
