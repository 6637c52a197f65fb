//! The numbers that steer the schedule. None of them can change an answer: they decide only who works when.
//!
//! Work is counted in units of about a nanosecond. A price is what its step takes in a release build, to within a
//! factor of two or so. To check one, run a puzzle of `benches/guided/` with `--search astar --threads 1 --stats`,
//! which prints the counted work beside the time.

use crate::search::Work;

pub const MILLISECOND: Work = 1_000_000;

// What the steps of a search cost.

/// For the plain search to keep a state: in a bitmap, if it has few enough bits, and in a hash table.
pub const KEEPING_NARROW: Work = 40;
pub const KEEPING: Work = 60;
/// For compiled moves to make one word of a successor. This is on the low side, so that guidance's share is too.
pub const WORD: Work = 12;
/// How many times that `canonical` makes it, since it mostly sorts.
pub const REWRITING: Work = 20;
/// For a guided search to take a batch, to number a state, and to queue one.
pub const BATCH: Work = 100;
pub const NUMBERING: Work = 12;
pub const QUEUEING: Work = 100;
/// For the evaluator to be compared with the rules in one state, and more for each move there.
pub const AUDIT: Work = 20_000;
pub const AUDIT_A_MOVE: Work = 5_000;
/// For the first tables, for each rule and fact.
pub const FIRST_TABLES: Work = 100;

// How the work is shared out.

/// The searches do this many times the work of an audit before the next sample is audited.
pub const WORK_AN_AUDIT: Work = 100;
/// The shortest turn of a guided search. A shorter one would be spent on changing over.
pub const TURN: Work = 200_000;
/// The first try at the rules may take this much, which the bundled puzzles need. If it is too little, they are tried
/// again with three times as much.
pub const FIRST_EFFORT: Work = 40 * MILLISECOND;
/// Under `auto`, a further try gets one part in so many of the plain search's work, since it may well be in vain.
pub const WORK_AN_EFFORT: Work = 10;
/// But if a try shows that the moves take no more than this to follow, the next comes once the plain search has had
/// twice what they take, and gets as much.
pub const PROMISING_EFFORT: Work = 500 * MILLISECOND;
pub const MOST_EFFORT: Work = 10_000 * MILLISECOND;
/// The most work that the guided search gets for each unit of the plain search's. One that keeps its states competes
/// for memory too, so it gets less.
pub const MOST_SHARE: f64 = 16.0;
pub const MOST_SHARE_IF_COMPLETE: f64 = 6.0;
/// The part that the guided search may have of what the plain search is expected to need.
pub const SHARE_OF_FORECAST: f64 = 0.4;
/// Tables of up to this much work are built at an eighth of their price: they often end the search at once.
pub const SMALL_TABLES: Work = 40 * MILLISECOND;
/// A search that settles for any solution tries the rules once, and stops its tables at a fixed size.
pub const HASTY_EFFORT: Work = 1_000 * MILLISECOND;
pub const HASTY_TABLES: Work = 2_000 * MILLISECOND;

/// How soon guidance joins in. Tests hurry it, so that small puzzles get it too.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The plain search's states before the first turn. Its work for each state is judged from these.
    pub first_turn: u64,
    /// Under `auto`, the plain search has this much work to itself: about what a person would not wait for.
    pub head_start: Work,
    /// The guided search's work for each unit of the plain search's, until it shows a gain.
    pub share: f64,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { first_turn: 1_000, head_start: 200 * MILLISECOND, share: 0.5 }
    }
}
