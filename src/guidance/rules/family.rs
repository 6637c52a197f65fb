//! Slots that never share a value, like the places of pieces on one board.

use super::pairs::Pairs;
use crate::guidance::slots::{Facts, MOST_PLACES, Slots};

/// Two or more slots with the same values, no two of which have the same one in a state that the invariants allow.
pub struct Family {
    pub holders: Vec<usize>,
}

impl Family {
    pub fn all(slots: &Slots, pairs: &Pairs) -> Vec<Family> {
        let are_exclusive = |a: usize, b: usize| {
            let mut alike = slots.all[a].facts.clone().zip(slots.all[b].facts.clone());
            alike.all(|(own, other)| !pairs.with(own).contains(other)) && slots.all[a].values == slots.all[b].values
        };
        let mut families: Vec<Family> = Vec::new();
        for slot in (0..slots.all.len()).filter(|&slot| (3..=MOST_PLACES).contains(&slots.all[slot].values.len())) {
            match families.iter_mut().find(|family| family.holders.iter().all(|&other| are_exclusive(slot, other))) {
                Some(family) => family.holders.push(slot),
                None => families.push(Family { holders: vec![slot] }),
            }
        }
        families.retain(|family| family.holders.len() > 1);
        families
    }

    /// A mask of the values that these facts allow to any holder.
    pub fn places(&self, allowed: &Facts, slots: &Slots) -> u128 {
        let own = |&slot: &usize| slots.among(slot, allowed).map(move |fact| fact - slots.all[slot].facts.start);
        self.holders.iter().flat_map(own).fold(0, |mask, place| mask | 1 << place)
    }

    /// Whether these facts leave as many values as there are holders.
    pub fn has_room(&self, allowed: &Facts, slots: &Slots) -> bool {
        self.places(allowed, slots).count_ones() as usize >= self.holders.len()
    }
}
