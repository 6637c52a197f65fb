//! The strategies by name, and what each promises.

use super::best_first::BestFirst;
use super::bfs::Bfs;
use super::dfs::Dfs;
use super::{Ida, Path, Resumable, Search, Stop, Turns, UNLIMITED, Wants};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Bfs,
    Dfs,
    Dijkstra,
    AStar,
    IdaStar,
    Greedy,
}

impl Strategy {
    pub const ALL: [Strategy; 6] = [Self::Bfs, Self::Dfs, Self::Dijkstra, Self::AStar, Self::IdaStar, Self::Greedy];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bfs => "bfs",
            Self::Dfs => "dfs",
            Self::Dijkstra => "dijkstra",
            Self::AStar => "astar",
            Self::IdaStar => "idastar",
            Self::Greedy => "greedy",
        }
    }

    /// Whether what it finds is a cheapest solution, where moves have costs or where they all cost the same.
    pub fn is_optimal(self, has_costs: bool) -> bool {
        match self {
            Self::Bfs => !has_costs,
            Self::Dfs | Self::Greedy => false,
            Self::Dijkstra | Self::AStar | Self::IdaStar => true,
        }
    }

    /// Whether it takes the estimate for a bound.
    pub fn is_informed(self) -> bool {
        match self {
            Self::Bfs | Self::Dfs | Self::Dijkstra | Self::Greedy => false,
            Self::AStar | Self::IdaStar => true,
        }
    }

    pub fn named(name: &str) -> Option<Strategy> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name)
    }
}

/// A search for a path to a goal, which gives `None` as proof that there is none. Its work is its states.
pub type Plain<'a> = dyn Resumable<Answer = Option<Path>> + 'a;

impl<'a> Search<'a> {
    pub fn begin(self, strategy: Strategy) -> Result<Box<Plain<'a>>, Stop> {
        self.budget.begin_search();
        Ok(match strategy {
            Strategy::Bfs => Box::new(Bfs::new(self, Wants::Goals)?),
            // With nothing to follow, greedy search is depth-first.
            Strategy::Dfs | Strategy::Greedy => Box::new(Dfs::new(self)?),
            Strategy::Dijkstra | Strategy::AStar => Box::new(BestFirst::new(self, strategy)?),
            Strategy::IdaStar => Box::new((Ida::new(self)?, self)),
        })
    }

    /// Runs a search to its end. The budget then holds the number of states visited.
    pub fn solve(self, strategy: Strategy) -> Result<Option<Path>, Stop> {
        Turns::new(vec![self.begin(strategy)?], UNLIMITED).finish()
    }
}
