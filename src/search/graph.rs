//! Numbers every reachable state, for a drawing of a small space.

use super::store::Store;
use super::{Search, Stop, Successors, path_to};

/// The reachable states in breadth-first order, the start first.
pub struct Graph(Store);

impl Graph {
    pub fn new(search: Search) -> Result<Graph, Stop> {
        search.budget.begin_search();
        let (mut store, mut successors) = (Store::new(search.width()), Successors::new(search.width()));
        store.insert(search.start, search.budget)?;
        let mut id = 0;
        while id < store.len() {
            let expanded = search.problem.expand(store.state(id), &mut successors);
            expanded.map_err(|halt| halt.at(|| Ok(path_to(search, store.state(id))?.unwrap_or_default())))?;
            for index in 0..successors.len {
                store.insert(successors.state(index), search.budget)?;
            }
            search.budget.visit(store.len() as u64, 0)?;
            id += 1;
        }
        Ok(Graph(store))
    }

    pub fn states(&self) -> impl Iterator<Item = &[u64]> {
        (0..self.0.len()).map(|id| self.0.state(id))
    }

    pub fn number(&self, state: &[u64]) -> Option<usize> {
        self.0.find(state)
    }
}
