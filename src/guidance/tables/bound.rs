//! A finished set of tables, and the lower bound that it gives for a state.

use std::sync::Arc;

use bytesize::ByteSize;

use super::crowd::{Crowd, choose};
use super::groups::{Groups, Table};
use crate::guidance::misfit::Work;
use crate::guidance::rules::{Locator, Rules, Spot};
use crate::search::{DEAD_END, Estimate};
use crate::words::counted;

pub struct Bound {
    pub rules: Arc<Rules>,
    /// What 1 in a table stands for.
    pub unit: i64,
    pub tables: Tables,
    /// States of a random walk, end to end, on which bounds are compared.
    pub samples: Arc<[u64]>,
}

pub enum Tables {
    Groups(Groups),
    /// Of different kinds, so they are added.
    Crowds(Vec<Crowd>),
}

impl Bound {
    pub fn bytes(&self) -> usize {
        match &self.tables {
            Tables::Groups(groups) => groups.tables().map(|table| table.entries.bytes().len()).sum(),
            Tables::Crowds(crowds) => crowds.iter().map(Crowd::bytes).sum(),
        }
    }

    /// About what the bound of one state costs.
    pub fn price(&self) -> Work {
        let lookups: usize = match &self.tables {
            Tables::Groups(groups) => groups.tables().map(|table| 15 + table.digits.weights.len()).sum(),
            Tables::Crowds(crowds) => {
                crowds.iter().map(|crowd| 3 * choose(crowd.count(), crowd.together()) + 6 * crowd.count().pow(2)).sum()
            }
        };
        (20 + 2 * self.rules.slots.all.len() + lookups) as Work
    }

    /// For `--stats`.
    pub fn describe(&self) -> String {
        let anchors = usize::from(!self.rules.pieces.anchors.is_empty());
        let what = match &self.tables {
            Tables::Groups(groups) => {
                let sum = |tables: &Vec<_>| {
                    let sizes = tables.iter().map(|table: &Table| (table.digits.weights.len() - anchors).to_string());
                    sizes.collect::<Vec<_>>().join("+")
                };
                let lead = if groups.sums.len() > 1 { "the greatest of " } else { "" };
                format!("{lead}{} pieces", groups.sums.iter().map(sum).collect::<Vec<_>>().join(", "))
            }
            Tables::Crowds(crowds) => {
                let crowd =
                    |crowd: &Crowd| format!("any {} of {}", crowd.together(), counted(crowd.count(), "alike piece"));
                crowds.iter().map(crowd).collect::<Vec<_>>().join(" + ")
            }
        };
        format!("{what}{}, in {}", if anchors > 0 { " with the anchor" } else { "" }, ByteSize(self.bytes() as u64))
    }
}

/// A bound with the buffers to look states up in it.
#[derive(Clone)]
pub struct Lookup {
    pub bound: Arc<Bound>,
    locator: Locator,
    extras: Vec<(u32, u32, u64)>,
    is_wary: bool,
    pub price: Work,
}

impl Lookup {
    pub fn new(bound: Arc<Bound>) -> Lookup {
        Lookup {
            locator: Locator::new(&bound.rules.pieces),
            price: bound.price(),
            bound,
            extras: Vec::new(),
            is_wary: false,
        }
    }

    /// `canonical` can make a state that the moves cannot, of which the tables know nothing. A wary lookup gives it 0.
    pub fn wary_if(self, is_wary: bool) -> Lookup {
        Lookup { is_wary, ..self }
    }

    pub fn take(&mut self, bound: Arc<Bound>) {
        (self.price, self.bound) = (bound.price(), bound);
    }

    /// The least that can be left to pay, or `DEAD_END`.
    pub fn of(&mut self, state: &[u64]) -> i64 {
        let rules = &self.bound.rules;
        if self.is_wary && !rules.cover(state) {
            return 0;
        }
        let spots: &[Spot] = self.locator.locate(state, &rules.slots, &rules.pieces);
        let units = match &self.bound.tables {
            Tables::Groups(groups) => groups.bound(spots),
            Tables::Crowds(crowds) => crowds.iter().map(|crowd| crowd.bound(spots, &mut self.extras)).sum(),
        };
        units.map_or(DEAD_END, |units| i64::from(units) * self.bound.unit)
    }
}

impl Estimate for Lookup {
    fn estimate(&mut self, state: &[u64]) -> i64 {
        self.of(state)
    }
}
