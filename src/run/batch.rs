//! Works through many instances on every core, and keeps their order.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak, mpsc};

use super::{Case, Cases, Failure, Options};
use crate::budget::{Budget, Limits};
use crate::host::STACK_BYTES;

/// Hands out budgets, and lets another thread look at the oldest that is still in use.
#[derive(Default)]
pub struct Watch(Mutex<Vec<Weak<Budget>>>);

impl Watch {
    pub fn budget(&self, limits: &Limits) -> Arc<Budget> {
        let (budget, mut all) =
            (Arc::new(Budget::new(limits.clone())), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&budget));
        budget
    }

    pub fn oldest(&self) -> Option<Arc<Budget>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().find_map(Weak::upgrade)
    }
}

/// Runs `work` on each case and gives the results to `emit`, in order. An error in reading is returned after them.
///
/// Instances that run side by side draw on the one memory limit. `work` also says whether it ran short of memory; that
/// instance then runs again alone, so no result depends on the number of threads.
pub fn for_each_case<R: Send>(
    cases: Cases,
    options: &Options,
    side_by_side: bool,
    work: impl Fn(&Case, &Options, bool) -> (R, bool) + Sync,
    mut emit: impl FnMut(R),
) -> Result<(), Failure> {
    let mut cases = cases.take_while(|_| !options.limits.cancel.load(Relaxed)).peekable();
    let first = cases.next();
    let is_batch = cases.peek().is_some();
    let mut cases = first.into_iter().chain(cases);
    if !is_batch || !side_by_side || options.threads <= 1 {
        return cases.try_for_each(|case| case.map(|case| emit(work(&case, options, is_batch).0)));
    }
    let shared = Options { threads: 1, ..options.clone() };
    let (cases, memory) = (Mutex::new(cases.enumerate()), RwLock::new(()));
    let run = |case: Case| {
        let sharing = memory.read();
        let (result, wants_more) = work(&case, &shared, true);
        drop(sharing);
        if !wants_more {
            return result;
        }
        let _alone = memory.write();
        options.shelf.clear();
        work(&case, options, true).0
    };
    let next = || cases.lock().ok()?.next();
    let (sender, results) = mpsc::channel();
    std::thread::scope(|scope| {
        let worker = |sender: mpsc::Sender<_>| {
            std::iter::from_fn(next).all(|(index, case)| sender.send((index, case.map(run))).is_ok())
        };
        let spawn = |sender| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || worker(sender)).is_ok()
        };
        if (0..options.threads).filter(|_| spawn(sender.clone())).count() == 0 {
            worker(sender.clone());
        }
        drop(sender);
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                emit(result?);
                due += 1;
            }
        }
        Ok(())
    })
}
