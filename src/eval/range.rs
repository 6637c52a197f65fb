//! The items that a parameter, a loop or a clause goes through. Those of a long constant range are looked up in an index.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Evaluator, Fallible, Fault};
use crate::action::{Guard, Key, Scope};
use crate::budget::afford;
use crate::check::tree::{Binder, Expr, Kind, ResultName};
use crate::limits::MAX_ITEMS;
use crate::value::{Set, Value, Walk, sort};

/// A shorter range is gone through as it is.
const INDEXED_FROM: u64 = 32;

/// A constant range, grouped by the keys of its guard.
#[derive(Clone, Debug)]
pub struct Index {
    pub probe: Expr,
    pub keys: Set,
    /// Where each key's places begin, and where the last one's end.
    pub starts: Arc<Vec<u32>>,
    /// Places in `items`, in order within each group.
    pub places: Arc<Vec<u32>>,
    pub items: Arc<Vec<Value>>,
}

/// What has been worked out about a long constant range.
#[derive(Clone, Debug)]
pub enum Shortcut {
    Index(Box<Index>),
    /// The items to go through.
    All(Value),
}

/// A move's range with each choice once, in the order in which they first appear.
pub fn distinct(range: Value) -> Value {
    match &range {
        Value::Set(_) => range,
        Value::List(items) if items.is_sorted_by(|a, b| a < b) => range,
        Value::List(items) if items.len() <= 16 && (1..items.len()).all(|at| !items[..at].contains(&items[at])) => {
            range
        }
        _ => {
            let mut seen = BTreeSet::new();
            Value::list(range.walk().filter(|item| seen.insert(item.clone())).collect())
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Those items of a binder's range that may matter to the code after it.
    #[inline]
    pub(super) fn items(&mut self, binder: &Binder, scope: Scope) -> Fallible<Walk> {
        if let Some(Value::Set(set @ (Set::Small(..) | Set::Range(_, ..32)))) = self.peek(&binder.range)
            && set.len() < INDEXED_FROM
        {
            return Ok(Walk::Set(set.iter()));
        }
        if let Kind::Result(ResultName::Reached) = binder.range.kind {
            return self.reached_items(binder, scope);
        }
        let range = self.value(&binder.range)?;
        Ok(match self.shortcut(binder, &range, scope)? {
            Some(Shortcut::All(all)) => all.walk(),
            // One who asks why a move is refused must meet it. If the probe fails, the code itself says how.
            Some(Shortcut::Index(index))
                if !(self.trace.is_some() && matches!(scope, Scope::Move(..)))
                    && let Some(key) = self.attempt(|this| this.value(&index.probe))? =>
            {
                let start = |rank: u64| index.starts[rank as usize] as usize;
                Walk::Picked(
                    index.items.clone(),
                    index.places.clone(),
                    index.keys.rank(&key).map_or(0..0, |rank| start(rank)..start(rank + 1)),
                )
            }
            _ if matches!(scope, Scope::Move(..)) => distinct(range).walk(),
            _ => range.walk(),
        })
    }

    /// `None` unless `range`, which is the value of the binder's, is long and constant.
    #[inline]
    pub fn shortcut(&mut self, binder: &Binder, range: &Value, scope: Scope) -> Fallible<Option<&'a Shortcut>> {
        let Kind::Cached(id, _) = binder.range.kind else { return Ok(None) };
        let known = &self.constants.cache[id].shortcut;
        if known.get().is_some() || !(INDEXED_FROM..=MAX_ITEMS as u64).contains(&range.count()) {
            return Ok(known.get());
        }
        let is_move = matches!(scope, Scope::Move(..));
        let index = match Guard::find(binder, scope, self.program) {
            Some(guard) => self.attempt(|this| this.apart(|this| this.index(binder, range, &guard, is_move)))?,
            None => None,
        };
        let all = || Shortcut::All(if is_move { distinct(range.clone()) } else { range.clone() });
        let shortcut = index.map_or_else(all, |index| Shortcut::Index(index.into()));
        Ok(Some(known.get_or_init(|| shortcut)))
    }

    /// `None` after an error of the puzzle's.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<Option<T>> {
        let operands = self.operands.len();
        match work(self) {
            Ok(result) => Ok(Some(result)),
            Err(limit @ Fault::Limit(_)) => Err(limit),
            Err(_) => {
                self.operands.truncate(operands);
                Ok(None)
            }
        }
    }

    /// Work that is done once for an instance does not count against the state that happened to ask for it.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (before, result) = (self.work, work(self));
        self.work_limit += self.work - before;
        result
    }

    #[cold]
    fn index(&mut self, binder: &Binder, range: &Value, guard: &Guard, is_distinct: bool) -> Fallible<Index> {
        afford(range.count() as usize * 2 * size_of::<Value>());
        let mut entries: Vec<(Value, u32)> = Vec::with_capacity(range.count() as usize);
        for (place, item) in (0..).zip(range.walk()) {
            self.spend(1, binder.range.span)?;
            self.bind(&binder.pattern, &item);
            for Key { lets, value, is_many } in &guard.keys {
                for (pattern, value) in lets {
                    let value = self.value(value)?;
                    self.bind(pattern, &value);
                }
                match self.value(value)? {
                    keys if *is_many => {
                        super::room_for(keys.count().saturating_add(entries.len() as u64))?;
                        entries.extend(keys.walk().map(|key| (key, place)));
                    }
                    key => entries.push((key, place)),
                }
            }
        }
        let (keys, mut starts, places) = grouped(entries);
        let items = if let Value::List(items) = range { items.clone() } else { Arc::new(range.walk().collect()) };
        let (mut kept, mut begin) = (Vec::<u32>::with_capacity(places.len()), 0);
        for end in &mut starts[1..] {
            let (first, group) = (kept.len(), &places[std::mem::replace(&mut begin, *end as usize)..*end as usize]);
            let mut seen = BTreeSet::new();
            // An item that has one key twice is still met once.
            for place in group.chunk_by(|a, b| a == b).map(|same| same[0]) {
                let item = &items[place as usize];
                let is_new = match group.len() {
                    _ if !is_distinct => true,
                    ..=16 => kept[first..].iter().all(|&other| items[other as usize] != *item),
                    _ => seen.insert(item),
                };
                kept.extend(is_new.then_some(place));
            }
            *end = kept.len() as u32;
        }
        Ok(Index { probe: guard.probe.clone(), keys, starts: starts.into(), places: kept.into(), items })
    }
}

/// The keys, where each one's places begin and the last one's end, and the places in that order.
fn grouped(mut entries: Vec<(Value, u32)>) -> (Set, Vec<u32>, Vec<u32>) {
    let numbers = || entries.iter().filter_map(|(key, _)| key.as_int());
    if let Some((least, most)) = numbers().min().zip(numbers().max())
        && most.abs_diff(least) < 4 * entries.len() as u64
    {
        // Numbers that lie close together are counted, not compared.
        let (mut starts, mut places) = (vec![0u32; most.abs_diff(least) as usize + 3], vec![0; entries.len()]);
        numbers().for_each(|key| starts[key.abs_diff(least) as usize + 2] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        for (key, (_, place)) in numbers().zip(&entries) {
            let next = &mut starts[key.abs_diff(least) as usize + 1];
            places[*next as usize] = *place;
            *next += 1;
        }
        starts.pop();
        return (Set::Range(least, most), starts, places);
    }
    sort(&mut entries, Ord::cmp);
    let (mut keys, mut starts) = (Vec::new(), vec![0]);
    for group in entries.chunk_by(|a, b| a.0 == b.0) {
        keys.push(group[0].0.clone());
        starts.push(starts[starts.len() - 1] + group.len() as u32);
    }
    (Set::sorted(keys), starts, entries.into_iter().map(|(_, place)| place).collect())
}
