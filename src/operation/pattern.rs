//! `distinct`, `runs` and `connected`.

use super::collection::items_of;
use super::operator::binary;
use super::{Answer, int};
use crate::budget::tick;
use crate::syntax::ast::Operator;
use crate::value::{Set, Value};

pub fn distinct(items: &Value) -> Answer {
    Ok(Value::Bool(Set::of(items_of(items)?).len() == items.count()))
}

pub fn runs(cells: &[Value]) -> Answer {
    let runs = cells.split(|cell| !cell.is_true()).filter(|run| !run.is_empty());
    runs.map(|run| int(run.len())).collect::<Result<_, _>>().map(Value::list)
}

/// Whether a way between places such as this one is a pair of them, and not a step.
pub fn is_link(way: &Value, place: &Value) -> bool {
    let depth = |value: &Value| {
        let first_part =
            |value: &Value| if matches!(value, Value::Pair(..) | Value::Tuple(_)) { value.part(0) } else { None };
        std::iter::successors(Some(value.clone()), first_part).count()
    };
    depth(way) > depth(place)
}

pub fn connected(places: &Value, ways: &Value) -> Answer {
    let places = Set::of(items_of(places)?);
    let rank = |place: Option<Value>| places.rank(&place?).map(|rank| rank as usize);
    let mut regions = Regions { leaders: (0..places.len() as usize).collect(), count: places.len() };
    for way in items_of(ways)? {
        if places.first().is_some_and(|place| is_link(&way, &place)) {
            regions.join(rank(way.part(0)).zip(rank(way.part(1))));
            continue;
        }
        for (from, place) in places.iter().enumerate() {
            regions.join(rank(binary(Operator::Add, &place, &way).ok()).map(|to| (from, to)));
        }
    }
    Ok(Value::Bool(regions.count <= 1))
}

/// By union and find.
struct Regions {
    leaders: Vec<usize>,
    count: u64,
}

impl Regions {
    fn join(&mut self, link: Option<(usize, usize)>) {
        tick(4);
        let Some((a, b)) = link else { return };
        let [a, b] = [a, b].map(|place| self.leader(place));
        self.leaders[a] = b;
        self.count -= u64::from(a != b);
    }

    fn leader(&mut self, mut place: usize) -> usize {
        while self.leaders[place] != place {
            self.leaders[place] = self.leaders[self.leaders[place]];
            place = self.leaders[place];
        }
        place
    }
}
