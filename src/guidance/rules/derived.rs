//! Gives a puzzle the slots that its file leaves unsaid, so that its pieces do not depend on how it is spelt.
//!
//! | The file has | The rules get |
//! | --- | --- |
//! | A gap's `row` and `col` | A slot for `(row, col)`, so that an invariant can say what the gap's cell holds |
//! | `at[t]` for 15 tiles on 16 cells | A slot for the cell that is vacant, which becomes the anchor |
//! | `at[t], at[0] = at[0], at[t]` for any neighbour | A way for each neighbour, so that `at[0]` becomes the anchor |
//!
//! Each begins by *pinning* some slots: a way is split until it has one old and one new value for each. A derived slot
//! is a function of the state and takes no bits, so the searches keep the puzzle's own states.

use std::collections::BTreeMap;

use super::family::Family;
use super::pairs::Pairs;
use crate::guidance::misfit::{Effort, Misfit};
use crate::guidance::slots::{Fact, Slots};
use crate::guidance::symbolic::{Way, Write};
use crate::value::Value;

/// A way that leaves a slot more values than this is not about its value.
const MOST_TESTED: usize = 8;
/// Slots are not pinned if that makes more ways than this.
const MOST_PINNED: usize = 10_000;

/// Adds a slot for each set of slots that the ways only ever test and write together.
pub fn join_coordinates(slots: &mut Slots, ways: &mut Vec<Way>, effort: &mut Effort) -> Result<(), Misfit> {
    effort.spend(ways.len() * slots.all.len() * 5)?;
    let mut by_ways = BTreeMap::<Vec<bool>, Vec<usize>>::new();
    for slot in (0..slots.all.len()).filter(|&slot| is_coordinate(slot, ways, slots)) {
        by_ways.entry(ways.iter().map(|way| touches(way, slot, slots)).collect()).or_default().push(slot);
    }
    for parts in by_ways.values().filter(|parts| parts.len() > 1) {
        let Some(pinned) = pin(ways, parts, slots, effort)? else { continue };
        let Some(tuple) = slots.add_tuple(parts) else { continue };
        *ways = pinned;
        for way in ways.iter_mut() {
            slots.extend_to_derived(&mut way.guard);
            if parts.iter().any(|&part| write_to(way, part, slots).is_some()) {
                let new = slots.all[tuple].tuple_of(parts.iter().map(|&part| after(way, part, slots)));
                way.writes.push(Write::Constant(new));
            }
        }
    }
    Ok(())
}

/// Pins each slot that every way tests and trades values with.
pub fn pin_hubs(slots: &Slots, ways: &mut Vec<Way>, effort: &mut Effort) -> Result<(), Misfit> {
    for slot in 0..slots.all.len() {
        let trades = |write: &Write| matches!(write, Write::Copied(to, from, _) if (*to == slot) != (*from == slot));
        let is_hub = ways.iter().all(|way| write_to(way, slot, slots).is_some() && is_nearly_pinned(way, slot, slots))
            && ways.iter().flat_map(|way| &way.writes).any(trades);
        if is_hub && let Some(pinned) = pin(ways, &[slot], slots, effort)? {
            *ways = pinned;
        }
    }
    Ok(())
}

/// Adds a slot for the one place that is left where slots never share a value. Says whether there was any.
pub fn add_vacancy(slots: &mut Slots, ways: &mut Vec<Way>, pairs: &Pairs, effort: &mut Effort) -> Result<bool, Misfit> {
    let places = |family: &Family| family.places(&pairs.reachable, slots);
    let has_one_vacancy = |family: &Family| places(family).count_ones() as usize == family.holders.len() + 1;
    let Some(family) = Family::all(slots, pairs).into_iter().find(has_one_vacancy) else { return Ok(false) };
    let places = places(&family);
    let holders = family.holders;
    let Some(pinned) = pin(ways, &holders, slots, effort)? else { return Ok(false) };
    let Some(vacancy) = slots.add_vacancy(&holders, places) else { return Ok(false) };
    let first = slots.all[vacancy].facts.start;
    ways.clear();
    for mut way in pinned {
        slots.extend_to_derived(&mut way.guard);
        let mut old = 0u128;
        let mut new = 0u128;
        for &holder in holders.iter().filter(|&&holder| write_to(&way, holder, slots).is_some()) {
            let own = slots.all[holder].facts.start;
            old |= 1 << (before(&way, holder, slots) - own);
            new |= 1 << (usize::from(after(&way, holder, slots)) - own);
        }
        let entered = new & !old;
        let left = old & !new;
        match (entered.count_ones(), left.count_ones()) {
            (0, 0) => {}
            (1, 1) => {
                slots.fix(first + entered.trailing_zeros() as usize, &mut way.guard);
                way.writes.push(Write::Constant((first + left.trailing_zeros() as usize) as Fact));
            }
            // Two would share a place before it or after it, so it fits no reachable state.
            _ => continue,
        }
        ways.push(way);
    }
    Ok(true)
}

/// Whether a slot changes, and no way has to do with it unless it tests it closely.
fn is_coordinate(slot: usize, ways: &[Way], slots: &Slots) -> bool {
    !matches!(slots.all[slot].values[0], Value::Bool(_))
        && ways.iter().all(|way| !touches(way, slot, slots) || is_nearly_pinned(way, slot, slots))
        && ways.iter().any(|way| write_to(way, slot, slots).is_some())
}

fn touches(way: &Way, slot: usize, slots: &Slots) -> bool {
    !way.guard.contains_all_in_range(slots.all[slot].facts.clone()) || write_to(way, slot, slots).is_some()
}

fn is_nearly_pinned(way: &Way, slot: usize, slots: &Slots) -> bool {
    let is_tested = |slot: usize| {
        slots.among(slot, &way.guard).count() <= slots.all[slot].values.len().div_ceil(2).min(MOST_TESTED)
    };
    is_tested(slot) && source(way, slot, slots).is_none_or(is_tested)
}

/// Splits each way that writes one of these slots, until it has one old and one new value for each that it writes, or
/// tests closely. `None` if that makes too many.
fn pin(ways: &[Way], pinned: &[usize], slots: &Slots, effort: &mut Effort) -> Result<Option<Vec<Way>>, Misfit> {
    let mut all = Vec::new();
    for way in ways {
        let is_written = |slot: usize| write_to(way, slot, slots).is_some();
        let mut cases = vec![way.clone()];
        let is_affected = pinned.iter().any(|&slot| is_written(slot));
        let own = pinned.iter().filter(|&&slot| is_written(slot) || is_affected && is_nearly_pinned(way, slot, slots));
        for slot in own.flat_map(|&slot| source(way, slot, slots).into_iter().chain([slot])) {
            let fixed = |way: &Way, fact: usize| {
                let mut way = way.clone();
                slots.fix(fact, &mut way.guard);
                way
            };
            let count = cases.len() * slots.among(slot, &cases[0].guard).count();
            if all.len() + count > MOST_PINNED {
                return Ok(None);
            }
            effort.spend(count * 300)?;
            cases = cases.iter().flat_map(|way| slots.among(slot, &way.guard).map(|fact| fixed(way, fact))).collect();
        }
        all.append(&mut cases);
    }
    Ok(Some(all))
}

fn write_to<'w>(way: &'w Way, slot: usize, slots: &Slots) -> Option<&'w Write> {
    way.writes.iter().find(|write| write.slot(slots) == slot)
}

/// The slot that a way copies to this one.
fn source(way: &Way, slot: usize, slots: &Slots) -> Option<usize> {
    match write_to(way, slot, slots)? {
        Write::Copied(_, from, _) => Some(*from),
        Write::Constant(_) => None,
    }
}

fn before(way: &Way, slot: usize, slots: &Slots) -> usize {
    slots.only(slot, &way.guard).expect("the slot is pinned")
}

fn after(way: &Way, slot: usize, slots: &Slots) -> Fact {
    match write_to(way, slot, slots) {
        None => before(way, slot, slots) as Fact,
        Some(Write::Constant(fact)) => *fact,
        Some(Write::Copied(_, _, cases)) => {
            cases.iter().find(|case| way.guard.contains(case.0.into())).expect("an allowed fact has a case").1
        }
    }
}
