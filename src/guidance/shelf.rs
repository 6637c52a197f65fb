//! Tables that the instances of a batch share when they have the same rules and goal, and when tables are due to grow.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::misfit::{Misfit, Work};
use super::prices::SMALL_TABLES;
use super::rules::{RuleSpace, Rules};
use super::tables::{Bound, Growth};
use crate::budget::{Budget, Limit};

/// Tables may take this part of the memory limit.
const MEMORY_SHARE: u64 = 4;

#[derive(Default)]
pub struct Shelf {
    /// The last that was asked for, and any that are still in use.
    kept: Mutex<Vec<Arc<Stock>>>,
    /// Whether the last instance to look here was solved with tables, so that the next should look soon.
    pub has_helped: AtomicBool,
    /// Whether any instance has found its tables here.
    #[cfg(test)]
    pub has_shared: AtomicBool,
}

/// The tables for one set of rules.
pub struct Stock {
    rules: Arc<Rules>,
    /// Held while the tables grow. Searches go on meanwhile with the `bound` that there is.
    growth: Mutex<Growth>,
    bound: Mutex<Arc<Bound>>,
    /// The work of every search that has used them.
    searched: AtomicU64,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    /// The stock for these rules, and whether it was there already.
    pub fn stock(&self, space: &RuleSpace, starts: &[u64], budget: &Budget) -> Result<(Arc<Stock>, bool), Misfit> {
        let mut kept = lock(&self.kept);
        if let Some(stock) = kept.iter().find(|stock| stock.rules == space.rules) {
            #[cfg(test)]
            self.has_shared.store(true, Relaxed);
            return Ok((stock.clone(), true));
        }
        kept.retain(|stock| Arc::strong_count(stock) > 1);
        let stock = Stock::new(space, starts, budget)?;
        kept.push(stock.clone());
        Ok((stock, false))
    }

    /// Gives the tables' memory back, as soon as no search uses them.
    pub fn clear(&self) {
        lock(&self.kept).clear();
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shelf").finish_non_exhaustive()
    }
}

impl Stock {
    pub fn new(space: &RuleSpace, starts: &[u64], budget: &Budget) -> Result<Arc<Stock>, Misfit> {
        let growth = Growth::new(space, starts, budget)?;
        let (rules, bound) = (space.rules.clone(), growth.bound.clone().into());
        Ok(Arc::new(Stock { rules, bound, growth: growth.into(), searched: 0.into() }))
    }

    pub fn bound(&self) -> Arc<Bound> {
        lock(&self.bound).clone()
    }

    pub fn credit(&self, searched: Work) {
        self.searched.fetch_add(searched, Relaxed);
    }

    /// The work of the next tables, if they are due: tables get as much as the searches have had, and small ones more.
    pub fn due(&self, budget: &Budget) -> Option<Work> {
        let growth = self.growth.try_lock().ok()?;
        let (work, bytes) = growth.next?;
        let has_room = || bytes < 1 << 20 || bytes as u64 <= budget.limits().memory() / MEMORY_SHARE;
        let price = if work <= SMALL_TABLES { work / 8 } else { work };
        (price <= self.searched.load(Relaxed) && has_room()).then_some(work)
    }

    /// Gives the work done. Tables that turn out not to fit in memory are put off, since it may be free later.
    pub fn grow(&self, budget: &Budget, threads: usize) -> Result<Work, Limit> {
        let Ok(mut growth) = self.growth.try_lock() else { return Ok(0) };
        let Some((work, bytes)) = growth.next else { return Ok(0) };
        let before = growth.work;
        budget.set_activity("building tables");
        let outcome = growth.grow(budget, threads);
        budget.set_activity("");
        if let Err(Limit::Memory(_)) = outcome {
            growth.next = Some((4 * work.max(SMALL_TABLES).max(self.searched.load(Relaxed)), bytes));
        }
        *lock(&self.bound) = growth.bound.clone();
        outcome.map(|()| growth.work - before)
    }
}
