//! Free walks. A move that is allowed wherever a variable can walk to is steps of cost 0, and then a move from there.

use super::pairs::Pairs;
use crate::check::tree::Operator;
use crate::guidance::misfit::{Effort, Misfit};
use crate::guidance::slots::{Fact, Facts, Slots};
use crate::guidance::symbolic::{Way, Write};
use crate::operation::operator::binary;

/// A *cell* is one of the walking slot's values, by number.
#[derive(Clone, Debug, PartialEq)]
pub struct FreeWalk {
    pub slot: usize,
    /// For each cell, the facts that keep a walk out of it; `None` if nothing gets in.
    pub obstacles: Vec<Option<Facts>>,
    /// For each cell, those that a step leads to when they are free.
    pub neighbours: Vec<Vec<usize>>,
}

impl FreeWalk {
    /// The one walk that the ways have, if any has one.
    pub fn of(ways: &[Way], slots: &Slots, effort: &mut Effort) -> Result<Option<FreeWalk>, Misfit> {
        let approaches = || ways.iter().filter_map(|way| Some((&way.guard, way.approach.as_ref()?)));
        let Some((_, first)) = approaches().next() else { return Ok(None) };
        let differ =
            || Misfit::because("the moves walk in different ways", None, "give each `distances` the same arguments");
        let cells = &slots.all[first.slot].values;
        // A path knows only the obstacles that it has not ruled out, so they are gathered from all.
        let mut obstacles: Vec<Option<Facts>> = vec![None; cells.len()];
        for (_, approach) in approaches() {
            if (approach.slot, &approach.steps) != (first.slot, &first.steps) {
                return Err(differ());
            }
            for (all, own) in obstacles.iter_mut().zip(&approach.obstacles) {
                let Some(own) = own else { continue };
                all.get_or_insert_with(|| slots.no_facts()).extend(own.iter().map(|&fact| usize::from(fact)));
            }
        }
        for (guard, approach) in approaches() {
            effort.spend(cells.len() * 40)?;
            let agrees = |(all, own): (&Option<Facts>, &Option<Vec<Fact>>)| match (all, own) {
                (Some(all), Some(own)) => all.intersection(guard).all(|fact| own.contains(&(fact as Fact))),
                (Some(all), None) => {
                    all.ones().any(|fact| slots.among(slots.owners[fact], guard).all(|other| all.contains(other)))
                }
                (None, _) => true,
            };
            if !obstacles.iter().zip(&approach.obstacles).all(agrees) {
                return Err(differ());
            }
        }
        effort.spend(cells.len().saturating_mul(first.steps.count() as usize).saturating_mul(100))?;
        let neighbours = cells.iter().map(|cell| {
            let ahead = first.steps.walk().filter_map(|step| binary(Operator::Add, cell, &step).ok());
            ahead.filter_map(|next| cells.binary_search(&next).ok()).filter(|&next| obstacles[next].is_some()).collect()
        });
        Ok(Some(FreeWalk { slot: first.slot, neighbours: neighbours.collect(), obstacles }))
    }

    pub fn steps(&self, slots: &Slots) -> Vec<Way> {
        let (first, mut ways) = (slots.all[self.slot].facts.start, Vec::new());
        for (from, neighbours) in self.neighbours.iter().enumerate() {
            for &to in neighbours {
                let mut guard = slots.every_fact();
                self.obstacles[to].iter().for_each(|obstacles| guard.difference_with(obstacles));
                slots.fix(first + from, &mut guard);
                ways.push(Way { guard, writes: vec![Write::Constant((first + to) as Fact)], cost: 0, approach: None });
            }
        }
        ways
    }

    /// Forgets the cells that are never stood on. Says whether every step can then be taken back, so that it does not
    /// matter where in its area the walker stands.
    pub fn narrow(&mut self, pairs: &Pairs, slots: &Slots) -> bool {
        let first = slots.all[self.slot].facts.start;
        for (cell, neighbours) in self.neighbours.iter_mut().enumerate() {
            neighbours.retain(|next| pairs.reachable.contains(first + cell) && pairs.reachable.contains(first + next));
        }
        self.neighbours.iter().enumerate().all(|(cell, neighbours)| {
            let is_free =
                self.obstacles[cell].as_ref().is_some_and(|facts| facts.is_disjoint(pairs.with(first + cell)));
            neighbours.iter().all(|&next| is_free && self.neighbours[next].contains(&cell))
        })
    }
}
