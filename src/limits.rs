//! Every limit as a named constant, and the budget that long loops poll. `docs/limits.md` lists them for users.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

pub const MAX_PUZZLE_BYTES: usize = 4 << 20;
pub const MAX_INPUT_BYTES: usize = 256 << 20;
/// Brackets, blocks and types inside one another.
pub const MAX_NESTING: usize = 100;
/// Operators, calls and indexes in one unbracketed expression; also the clauses of a comprehension or move.
pub const MAX_CHAIN: usize = 1_000;
/// The depth of an expression with every function that it calls written out.
pub const MAX_DEPTH: usize = 2_500;
/// Expressions checked in function bodies, which are checked anew for each set of argument types.
pub const MAX_EXPANSION: usize = 1_000_000;
/// The parts of one type, such as a tuple of tuples.
pub const MAX_TYPE_SIZE: usize = 2_000;
/// The items of a list, set or table, and the bytes of a text.
pub const MAX_ITEMS: usize = 10_000_000;
pub const MAX_STATE_BITS: u64 = 1 << 20;
/// Loop turns, calls and items built, in one constant or in all the moves of one state.
pub const MAX_WORK: u64 = 100_000_000;
pub const MAX_DIAGNOSTICS: usize = 100;
pub const MAX_DRAWN_STATES: u64 = 2_000;
pub const MAX_DRAWN_MOVES: usize = 20_000;
/// The cells of all the pictures of one solution.
pub const MAX_DRAWN_CELLS: usize = 5_000_000;
pub const MAX_THREADS: usize = 256;
/// Enough for `MAX_DEPTH` in every recursive pass. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 48 << 20;

/// Runs `work` on a stack that is deep enough for any puzzle within the limits.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// How many threads a search uses unless it is told.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Why work stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    States(u64),
    Memory(u64),
    Time(Duration),
    Interrupted,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Limit::States(count) => write!(f, "the limit of {} was reached", counted(count, "state")),
            Limit::Memory(bytes) => write!(f, "the memory limit of {} was reached", ByteSize(bytes)),
            Limit::Time(time) => write!(f, "the time limit of {} was reached", humantime::format_duration(time)),
            Limit::Interrupted => write!(f, "interrupted"),
        }
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// `1 state`, `2,048 states`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// What the user allows each instance.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub max_states: Option<u64>,
    /// `None` is most of what the machine allows.
    pub max_memory: Option<u64>,
    pub timeout: Option<Duration>,
    /// Set from another thread to stop the work.
    pub cancel: Arc<AtomicBool>,
}

impl Limits {
    pub fn memory(&self) -> u64 {
        self.max_memory.unwrap_or_else(default_memory)
    }
}

/// The limits of one instance, and how much of them it has used. Other threads read it to show progress.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    started: Instant,
    bytes: AtomicU64,
    states: AtomicU64,
    depth: AtomicU64,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Budget { limits, started: Instant::now(), bytes: 0.into(), states: 0.into(), depth: 0.into() }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn poll(&self) -> Result<(), Limit> {
        match self.limits.timeout {
            _ if self.limits.cancel.load(Relaxed) => Err(Limit::Interrupted),
            Some(timeout) if self.started.elapsed() >= timeout => Err(Limit::Time(timeout)),
            _ => Ok(()),
        }
    }

    /// Holds the whole process to the memory limit: for the evaluator, whose values are not charged one by one.
    pub fn poll_process_memory(&self) -> Result<(), Limit> {
        if this_process(|process| Some(process.memory())).is_some_and(|used| used > self.limits.memory()) {
            return Err(self.out_of_memory());
        }
        Ok(())
    }

    /// Starts the account of a new search; the last one's tables are gone.
    pub fn begin_search(&self) {
        self.bytes.store(0, Relaxed);
        self.note(0, 0);
    }

    pub fn max_states(&self) -> u64 {
        self.limits.max_states.unwrap_or(u64::MAX)
    }

    pub fn note(&self, states: u64, depth: u64) {
        self.states.store(states.min(self.max_states()), Relaxed);
        self.depth.store(depth, Relaxed);
    }

    /// Notes how far the search is, and fails if that is too many states.
    pub fn visit(&self, states: u64, depth: u64) -> Result<(), Limit> {
        self.note(states, depth);
        if states > self.max_states() { Err(Limit::States(self.max_states())) } else { Ok(()) }
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    pub fn depth(&self) -> u64 {
        self.depth.load(Relaxed)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn out_of_memory(&self) -> Limit {
        Limit::Memory(self.limits.memory())
    }

    /// Books memory before it is allocated.
    pub fn charge(&self, bytes: usize) -> Result<(), Limit> {
        let total = self.bytes.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        // A small search never asks the system how much memory there is.
        if self.limits.max_memory.is_none() && total < 16 << 20 {
            return Ok(());
        }
        // The rest is left for the program itself and its working buffers.
        let limit = self.limits.memory();
        if total > limit - (limit / 4).min(32 << 20) {
            self.release(bytes);
            return Err(self.out_of_memory());
        }
        Ok(())
    }

    pub fn release(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes as u64, Relaxed);
    }

    /// Makes room for `more` items, within the memory limit.
    #[inline]
    pub fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        let capacity = (items.len() + more).max(items.capacity() + items.capacity() / 2).max(16);
        self.charge((capacity - items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| self.out_of_memory())
    }

    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), Limit> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }
}

fn this_process<T>(read: impl FnOnce(&sysinfo::Process) -> Option<T>) -> Option<T> {
    let pid = sysinfo::get_current_pid().ok()?;
    let mut system = System::new().ok()?;
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    read(system.process(pid)?)
}

/// Most of the least of: the machine's memory, the cgroup's, and the process's own limits.
fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let machine = System::new().ok().map(|mut system| {
            system.refresh_memory();
            system.total_memory()
        });
        let cgroup = this_process(|process| process.cgroup_limits()).map(|limits| limits.total_memory);
        let physical = [machine, cgroup].into_iter().flatten().filter(|&bytes| bytes > 0).min();
        // Stacks and the allocator's arenas take address space without taking memory.
        (physical.unwrap_or(4 << 30) / 5 * 4).min(address_space().map_or(u64::MAX, |bytes| bytes / 5 * 3))
    })
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
