//! Decides when a part of a model is compiled, and shares its code between the instances that agree on what it reads.
//!
//! Compiling has a thread of its own, and the search goes on with the evaluator meanwhile. So a search never waits for
//! code that it will not need, a limit never waits for the compiler, and nothing is ever compiled twice. The clock
//! decides only when the code comes, never what it is.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::compiled::{Code, Part};
use super::lower::Obstacle;
use crate::action::Footprint;
use crate::budget::{Budget, Limit, Limits, Phase};
use crate::check::tree::Program;
use crate::host::{HAS_THREADS, Instant, STACK_BYTES};
use crate::model::Model;
use crate::model::layout::Layout;
use crate::value::Value;

/// How moves are evaluated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Interpreter,
    Native,
}

/// `auto` begins once the evaluator has run this long, or half as long as the instance before took to compile.
const PATIENCE: Duration = Duration::from_micros(1500);

/// The latest code for each part of a program.
#[derive(Default)]
pub struct CodeCache(Mutex<Vec<Entry>>);

impl std::fmt::Debug for CodeCache {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("CodeCache")
    }
}

struct Entry {
    program: Arc<Program>,
    /// The globals that the part reads.
    reads: Vec<usize>,
    values: Vec<Value>,
    layout: Layout,
    tier: Arc<Tier>,
}

impl CodeCache {
    pub fn tier(&self, model: &Model, part: Part, engine: Engine) -> Arc<Tier> {
        let (mut entries, program) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), &model.program);
        entries.retain(|entry| Arc::ptr_eq(&entry.program, program) && entry.tier.engine == engine);
        let values =
            |reads: &[usize]| reads.iter().map(|&index| model.constants.globals[index].clone()).collect::<Vec<_>>();
        let (reads, pace) = match entries.iter().position(|entry| entry.tier.part == part) {
            Some(at) if entries[at].values == values(&entries[at].reads) && entries[at].layout == model.layout => {
                return entries[at].tier.clone();
            }
            Some(at) => {
                let old = entries.swap_remove(at);
                (old.reads, old.tier.pace.clone())
            }
            None => {
                let footprint = match part {
                    Part::Moves => Footprint::of_moves(program),
                    Part::Measure(what) => {
                        model.measured(what).map(|it| Footprint::of(it, program)).unwrap_or_default()
                    }
                };
                (footprint.globals.into_iter().collect(), Arc::default())
            }
        };
        let (made, cancel, spent, job) = Default::default();
        let tier = Arc::new(Tier { part, engine, made, cancel, spent, job, pace });
        let (values, layout) = (values(&reads), model.layout.clone());
        entries.push(Entry { program: program.clone(), reads, values, layout, tier: tier.clone() });
        tier
    }
}

/// One part on its way from the evaluator to machine code.
pub struct Tier {
    pub part: Part,
    engine: Engine,
    /// The code, and how long it took.
    made: Arc<OnceLock<(Code, Duration)>>,
    cancel: Arc<AtomicBool>,
    /// Nanoseconds on the evaluator.
    spent: AtomicU64,
    /// Present once compiling has begun. It is hung up when that ends.
    job: OnceLock<Mutex<Receiver<()>>>,
    /// Nanoseconds that compiling this part last took.
    pace: Arc<AtomicU64>,
}

impl Tier {
    #[inline]
    pub fn made(&self) -> Option<&(Code, Duration)> {
        self.made.get()
    }

    pub fn is_begun(&self) -> bool {
        self.job.get().is_some()
    }

    pub fn is_used(&self) -> bool {
        self.spent.load(Relaxed) > 0 || self.is_begun()
    }

    /// Why there is no code yet, as it follows "because".
    pub fn reason_to_wait(&self) -> String {
        if self.is_begun() {
            return "the search ended before the compiler did".into();
        }
        // A long search may hardly call on a part: one that is guided makes its moves by rules.
        let milliseconds = self.spent.load(Relaxed) as f64 / 1e6;
        format!("the search spent only {milliseconds:.2} ms on {}, too little for compiling to pay", self.part.name())
    }

    /// Notes time on the evaluator, and says whether compiling is now due.
    pub fn note(&self, time: Duration) -> bool {
        let spent = self.spent.fetch_add(time.as_nanos() as u64 | 1, Relaxed) + time.as_nanos() as u64;
        self.engine == Engine::Auto
            && !self.is_begun()
            && spent >= (self.pace.load(Relaxed) / 2).max(PATIENCE.as_nanos() as u64)
    }

    pub fn begin(&self, model: &Model, limits: &Limits) -> &Mutex<Receiver<()>> {
        self.job.get_or_init(|| {
            let (running, ended) = mpsc::channel();
            // Memory that the compiler takes must not be what ends the search.
            let max_memory = limits.max_memory.map(|bytes| bytes / 4 * 3);
            let limits = Limits { max_memory, cancel: self.cancel.clone(), ..Limits::default() };
            let (model, made, pace) = (Arc::new(model.clone()), self.made.clone(), self.pace.clone());
            let (part, is_checked) = (self.part, self.engine == Engine::Auto);
            let work = move || {
                let (_running, started, budget) = (running, Instant::now(), Budget::new(limits));
                let code = match catch_unwind(AssertUnwindSafe(|| Code::new(&model, part, is_checked, &budget))) {
                    Ok(Ok(code)) => code,
                    Ok(Err(Limit::Interrupted)) => {
                        pace.fetch_max(started.elapsed().as_nanos() as u64, Relaxed);
                        return;
                    }
                    Ok(Err(_)) => Code::none(&model, part, Obstacle::LittleMemory),
                    Err(_) => Code::wrong(&model, part),
                };
                pace.store(started.elapsed().as_nanos() as u64, Relaxed);
                _ = made.set((code, started.elapsed()));
            };
            if !HAS_THREADS || std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work.clone()).is_err() {
                work();
            }
            ended.into()
        })
    }

    /// For `native`, which does nothing on the evaluator that it need not.
    #[cold]
    pub fn wait(&self, model: &Model, budget: &Budget) -> Result<(), Limit> {
        let before = budget.enter(Phase::Compiling);
        let ended = self.begin(model, budget.limits());
        let is_running = || {
            let ended = ended.lock().unwrap_or_else(PoisonError::into_inner);
            ended.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Timeout)
        };
        while HAS_THREADS && is_running() {
            budget.poll()?;
        }
        // Another thread of the search may have entered the phase first, and will leave it.
        if before != Phase::Compiling {
            budget.enter(before);
        }
        Ok(())
    }
}

impl Drop for Tier {
    fn drop(&mut self) {
        self.cancel.store(true, Relaxed);
    }
}
