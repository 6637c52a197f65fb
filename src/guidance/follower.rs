//! The guided search, as it takes turns with the plain one.
//!
//! The turns are counted in the plain search's states, so threads change nothing. Until the guided search shows a gain,
//! it gets less work than the plain one has had. A gain is a proved bound so deep that, by the way its levels have
//! grown, the plain search would need far more work to get there.

use std::sync::atomic::Ordering::Relaxed;

use super::audit::Audit;
use super::guide::Guide;
use super::misfit::{Effort, Misfit, Setback};
use super::prices::{
    self, FIRST_EFFORT, MOST_EFFORT, MOST_SHARE, MOST_SHARE_IF_COMPLETE, PROMISING_EFFORT, SHARE_OF_FORECAST,
    WORK_AN_EFFORT,
};
use super::slots::Slots;
use super::watch::{Sampled, Samples};
use super::{Argument, Guidance, Log, Request};
use crate::budget::Limit;
use crate::search::{Path, Plain, Resumable, Search, Stop, Strategy, Turn, Turns, UNLIMITED, Work};

/// If guidance held more than this part of the memory when the plain search ran out, it may be to blame.
const BLAMED_FROM: u64 = 16;

pub fn solve(request: Request, strategy: Strategy, log: &mut Log) -> Result<Option<Path>, Stop> {
    let search = request.search;
    let samples = Samples::default();
    let sampled = Sampled { real: search.problem, samples: &samples, successors: 0.into() };
    let mut has_taken_memory = false;
    let follower = Follower {
        request,
        plain: &sampled,
        history: Vec::new(),
        state_price: 0,
        stage: Stage::Waiting { tried: 0, forecast: UNLIMITED },
        has_taken_memory: &mut has_taken_memory,
        log: &mut *log,
    };
    let searches: Vec<Box<Plain>> = vec![Search { problem: &sampled, ..search }.begin(strategy)?, Box::new(follower)];
    let outcome = Turns::new(searches, request.pace.first_turn).finish();
    if matches!(outcome, Err(Stop::Limit(_))) && log.stats.is_empty() {
        // The rules were never tried, but a variable may show at a glance that they would not have fitted.
        log.advice = Slots::of(request.model).err().and_then(|misfit| misfit.advice(&request.model.program));
    }
    match outcome {
        Err(Stop::Limit(Limit::Memory(_))) if has_taken_memory => {
            request.shelf.clear();
            search.solve(strategy)
        }
        outcome => outcome,
    }
}

struct Follower<'a> {
    request: Request<'a>,
    plain: &'a Sampled<'a>,
    /// The plain search's states and depth at each turn.
    history: Vec<(u64, u64)>,
    /// What a state costs the plain search.
    state_price: Work,
    stage: Stage<'a>,
    has_taken_memory: &'a mut bool,
    log: &'a mut Log,
}

enum Stage<'a> {
    /// With the effort that was too little to find the rules, and what their moves seemed to need.
    Waiting {
        tried: Work,
        forecast: Work,
    },
    /// With rules whose first tables the plain search has not yet earned.
    Ready(Box<Audit<'a>>),
    Guiding(Box<Guide<'a>>),
}

impl Stage<'_> {
    const OVER: Self = Stage::Waiting { tried: UNLIMITED / 3, forecast: UNLIMITED };
}

impl Resumable for Follower<'_> {
    type Answer = Option<Path>;

    fn resume(&mut self, states: Work) -> Result<Turn<Option<Path>>, Stop> {
        let Request { model, search: Search { budget, .. }, .. } = self.request;
        let figures = (budget.states(), budget.depth());
        let is_alone = states == UNLIMITED;
        if is_alone && self.history.is_empty() {
            return Ok(Turn::Withdrawn);
        } else if is_alone {
            *self.has_taken_memory = budget.bytes() > budget.limits().memory() / BLAMED_FROM;
        } else {
            self.note_turn(states);
        }
        let turn = self.take_turn(is_alone);
        match &turn {
            Ok(Turn::Done(path)) => {
                // The plain search may be ahead of its allowance, by as much as its threads took at a time.
                let steps = path.as_ref().map_or(0, |path| path.length().1.into());
                budget.note(figures.0.min(states), figures.1.max(steps));
                self.request.shelf.has_helped.store(self.request.may_share(), Relaxed);
            }
            _ => budget.note(figures.0, figures.1),
        }
        turn.or_else(|setback| match setback {
            Setback::Misfit(misfit) => {
                self.note_stats();
                self.log.note_misfit(&misfit, model, budget);
                Ok(Turn::Withdrawn)
            }
            // Even when the time is up, the plain search may have an answer that it has not yet given.
            Setback::Stop(Stop::Limit(limit @ (Limit::Memory(_) | Limit::States(_) | Limit::Time(_)))) => {
                self.note_stats();
                if matches!(limit, Limit::Memory(_)) {
                    self.request.shelf.clear();
                }
                self.log.stats.push(format!("guidance: given up, because {limit}"));
                Ok(Turn::Withdrawn)
            }
            Setback::Stop(stop) => Err(stop),
        })
    }
}

impl<'a> Follower<'a> {
    fn note_turn(&mut self, states: u64) {
        let search = self.request.search;
        if self.history.is_empty() {
            let keeping = match search.problem.bits() {
                Some(..=32) => prices::KEEPING_NARROW,
                _ => prices::KEEPING,
            };
            let making = self.plain.successors.load(Relaxed) * self.request.successor_price();
            self.state_price = keeping + making / search.budget.states().max(1);
        }
        self.history.push((states, search.budget.depth()));
    }

    fn plain_work(&self) -> Work {
        self.history.last().map_or(0, |(states, _)| states.saturating_mul(self.state_price))
    }

    /// `is_alone` once the plain search has run out of memory.
    fn take_turn(&mut self, is_alone: bool) -> Result<Turn<Option<Path>>, Setback> {
        if let Some(effort) = self.effort_due(is_alone)
            && let Some(argument) = self.begin(effort)?
        {
            self.log.argument = Some(argument);
            return Ok(Turn::Done(None));
        }
        if matches!(&self.stage, Stage::Ready(audit) if is_alone || self.has_earned_tables(audit))
            && let Stage::Ready(audit) = std::mem::replace(&mut self.stage, Stage::OVER)
        {
            self.stage = Stage::Guiding(self.guide(*audit)?);
        }
        let budget = self.request.search.budget;
        let plain_work = self.plain_work();
        let (plain_states, depth) = self.history[self.history.len() - 1];
        while let allowance = self.allowance(is_alone)
            && let Stage::Guiding(guide) = &mut self.stage
        {
            if guide.work() > allowance {
                guide.audit.attend(plain_work)?;
                break;
            }
            let answer = guide.step()?;
            budget.prove_bound(guide.tally.bound);
            budget.note(plain_states + guide.tally.visited, depth);
            if let Some(answer) = answer {
                self.note_stats();
                self.log.stats.push(format!("answered by: {}", answer.method));
                self.log.argument = Some(Argument::Tables);
                return Ok(Turn::Done(answer.path));
            }
        }
        Ok(if is_alone { Turn::Withdrawn } else { Turn::Paused })
    }

    /// The work to spend on the rules, if it is time to try them.
    fn effort_due(&self, is_alone: bool) -> Option<Work> {
        let Stage::Waiting { tried, forecast } = self.stage else { return None };
        let Request { guidance, pace, shelf, .. } = self.request;
        let work = self.plain_work();
        if is_alone {
            return Some(work.max(pace.head_start));
        }
        let is_named = matches!(guidance, Guidance::Named(_));
        let is_time = is_named || work >= pace.head_start || self.request.may_share() && shelf.has_helped.load(Relaxed);
        if forecast <= PROMISING_EFFORT && work >= 2 * forecast {
            return Some(work);
        }
        let effort = (if is_named { work } else { work / WORK_AN_EFFORT }).max(FIRST_EFFORT);
        (is_time && effort >= tried * 3).then_some(effort)
    }

    /// Gives the argument, if the rules alone show that there is no solution.
    fn begin(&mut self, effort: Work) -> Result<Option<Argument>, Setback> {
        let Request { model, search, shelf, .. } = self.request;
        let had_helped = shelf.has_helped.swap(false, Relaxed);
        self.log.stats.clear();
        self.log.advice = None;
        let mut attempt = Effort::new(search.budget, effort);
        let audit = match Audit::of_rules(model, search.starts, self.plain.samples, &mut attempt) {
            Err(Misfit::TooLong(_)) if effort < MOST_EFFORT => {
                self.log.note_misfit(&Misfit::Postponed, model, search.budget);
                self.stage = Stage::Waiting { tried: effort, forecast: attempt.forecast() };
                return Ok(None);
            }
            audit => audit?,
        };
        if let Some(argument) = self.log.note_rules(&audit.space.rules, self.request) {
            return Ok(Some(argument));
        }
        if !had_helped && !self.has_earned_tables(&audit) {
            self.stage = Stage::Ready(audit.into());
            return Ok(None);
        }
        let guide = self.guide(audit)?;
        shelf.has_helped.fetch_or(had_helped && guide.is_stocked, Relaxed);
        self.stage = Stage::Guiding(guide);
        Ok(None)
    }

    /// Even the smallest tables take long if the rules are many.
    fn has_earned_tables(&self, audit: &Audit) -> bool {
        let rules = &audit.space.rules;
        let price = (rules.all.len() * rules.slots.fact_count()) as Work * prices::FIRST_TABLES;
        let allowance = self.plain_work() as f64 * self.request.pace.share;
        matches!(self.request.guidance, Guidance::Named(_)) || price as f64 <= allowance
    }

    fn guide(&mut self, audit: Audit<'a>) -> Result<Box<Guide<'a>>, Setback> {
        self.log.stats.clear();
        Ok(Guide::new(self.request, audit, self.request.successor_price())?.into())
    }

    /// The work that the guided search may have done by now. It rises with the bound that the search has proved.
    fn allowance(&mut self, is_alone: bool) -> Work {
        let Request { guidance, pace, .. } = self.request;
        let work = self.plain_work();
        let Stage::Guiding(guide) = &mut self.stage else { return 0 };
        let head_start = if matches!(guidance, Guidance::Named(_)) || guide.is_stocked { 0 } else { pace.head_start };
        let least = work.saturating_sub(head_start) as f64 * pace.share + (head_start / 30) as f64;
        let most = work as f64 * if guide.is_complete { MOST_SHARE_IF_COMPLETE } else { MOST_SHARE };
        let forecast = |guide: &mut Guide| {
            forecast(&self.history, guide.least_steps() as f64).min(guide.size()) * self.state_price as f64
        };
        let allowance = match guidance {
            _ if is_alone && guide.is_complete => f64::INFINITY,
            _ if is_alone => forecast(guide).max(work.max(pace.head_start) as f64),
            _ if work < head_start => 0.0,
            // The guided A* is the plain one with a better estimate, so it takes over.
            Guidance::Named(Strategy::AStar) => f64::INFINITY,
            Guidance::Named(_) => most.max(least),
            Guidance::Auto(Strategy::AStar) if guide.beats_written => most.max(least),
            Guidance::Auto(Strategy::AStar) => least,
            _ => (forecast(guide) * SHARE_OF_FORECAST).min(most).max(least),
        };
        allowance as Work
    }

    /// Ends the guided search, if there is one, and leaves its figures in the log.
    fn note_stats(&mut self) {
        if let Stage::Guiding(guide) = std::mem::replace(&mut self.stage, Stage::OVER) {
            self.log.stats = guide.stats();
            self.log.visited = guide.tally.visited;
        }
    }
}

impl Drop for Follower<'_> {
    fn drop(&mut self) {
        self.note_stats();
    }
}

/// How many states the plain search will have visited at this depth, if they go on growing as a power of the depth.
/// That is too few where they grow exponentially, which errs on the safe side.
fn forecast(history: &[(u64, u64)], target: f64) -> f64 {
    let Some(&(states, depth @ 2..)) = history.last() else { return 0.0 };
    let (before, shallower) = history.iter().rev().find(|turn| turn.0 * 16 <= states).copied().unwrap_or((1, 1));
    let (states, depth) = (states as f64, depth as f64);
    let power = (states / before as f64).ln() / (depth / (shallower as f64).clamp(1.0, depth - 1.0)).ln();
    states * (target / depth).powf(power)
}
