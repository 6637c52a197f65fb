//! `connected`, which is checked on each candidate and not written out as clauses.
//!
//! Its truth value is free. Where a candidate has it wrong, a lemma says why. For a region that is cut off, that is:
//! if this place of it and that place beyond it are both there, so is something on the region's border.

use super::terms::{Prop, TRUE};

/// A region gets a lemma for so many of its places.
const MOST_LEMMAS: usize = 2;

pub struct Network {
    pub holds: Prop,
    /// For each place, that it is there; and its neighbours, each with that the link to it is.
    members: Vec<Prop>,
    neighbours: Vec<Vec<(usize, Prop)>>,
}

impl Network {
    pub fn new(holds: Prop, members: Vec<Prop>, links: &[([usize; 2], Prop)]) -> Network {
        let mut neighbours = vec![Vec::new(); members.len()];
        for &([a, b], link) in links {
            neighbours[a].push((b, link));
            neighbours[b].push((a, link));
        }
        Network { holds, members, neighbours }
    }

    /// All that decides it.
    pub fn props(&self) -> impl Iterator<Item = Prop> {
        self.members.iter().copied().chain(self.neighbours.iter().flatten().map(|neighbour| neighbour.1))
    }

    /// Clauses that always hold, and that the candidate breaks. There are none if it has the truth value right.
    pub fn lemmas(&self, is_true: &dyn Fn(Prop) -> bool) -> Vec<Vec<Prop>> {
        let (regions, region_of) = self.regions(is_true);
        if is_true(self.holds) == (regions.len() <= 1) {
            return Vec::new();
        }
        if regions.len() <= 1 {
            let changed = self.props().map(|prop| if is_true(prop) { !prop } else { prop });
            return vec![changed.chain([self.holds]).collect()];
        }
        let is_sure = |place: &usize| self.members[*place] == TRUE;
        let mut lemmas = Vec::new();
        for (number, region) in regions.iter().enumerate() {
            let others = regions.iter().enumerate().filter(|(other, _)| *other != number).map(|(_, other)| other);
            let Some(beyond) = others.max_by_key(|other| (is_sure(&other[0]), other.len())) else { continue };
            let mut lemma = vec![!self.holds, !self.members[beyond[0]]];
            for &(next, link) in region.iter().flat_map(|&place| &self.neighbours[place]) {
                if region_of[next] != Some(number) {
                    lemma.push(if is_true(link) { self.members[next] } else { link });
                }
            }
            let stride = if is_sure(&region[0]) { region.len() } else { region.len().div_ceil(MOST_LEMMAS) };
            lemmas.extend(region.iter().step_by(stride).map(|&place| [&lemma[..], &[!self.members[place]]].concat()));
        }
        lemmas
    }

    /// The places of each region, beginning with one that is sure to be there if it has any; and each place's region.
    fn regions(&self, is_true: &dyn Fn(Prop) -> bool) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
        let mut seeds: Vec<usize> = (0..self.members.len()).filter(|&place| is_true(self.members[place])).collect();
        seeds.sort_by_key(|&place| self.members[place] != TRUE);
        let mut regions = Vec::new();
        let mut region_of = vec![None; self.members.len()];
        for seed in seeds {
            if region_of[seed].is_some() {
                continue;
            }
            region_of[seed] = Some(regions.len());
            let mut region = vec![seed];
            let mut done = 0;
            while let Some(&place) = region.get(done) {
                done += 1;
                for &(next, link) in &self.neighbours[place] {
                    if region_of[next].is_none() && is_true(link) && is_true(self.members[next]) {
                        region_of[next] = Some(regions.len());
                        region.push(next);
                    }
                }
            }
            regions.push(region);
        }
        (regions, region_of)
    }
}
