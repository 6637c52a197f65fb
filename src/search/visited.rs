//! The exact set of visited states: hash tables at first, and a bitmap once that is the smaller or the cheaper.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::words::{Words, by_width, hash, known, prefetch, same};
use crate::budget::{Budget, Limit};
use crate::host::WIDEST_BITMAP;

/// How many probes ahead a cache line is asked for.
const AHEAD: usize = 32;

pub struct Visited {
    width: usize,
    /// The length in words of a bitmap over all states, while one may yet be built.
    bitmap_words: Option<usize>,
    bitmap: Option<Words>,
    /// A power of two of them, chosen by the hash. They grow one at a time, so growth needs little spare memory.
    shards: Vec<Shard>,
}

/// Linear probing over whole states. A slot of zeros is empty, so the all-zero state has a flag instead.
pub struct Shard {
    slots: Words,
    /// A hash, less its shard bits, shifted by this is a slot.
    shift: u32,
    mask: usize,
    /// How many more states fit before it grows.
    room: usize,
    has_zero: bool,
}

/// Indexes into a batch of states. Kept longer than its contents, so that a push need not branch.
#[derive(Default)]
pub struct Picks {
    items: Vec<u32>,
    len: usize,
}

impl Picks {
    pub fn as_slice(&self) -> &[u32] {
        &self.items[..self.len]
    }

    /// Picks those of `0..count` that `keep` accepts.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, mut keep: impl FnMut(usize) -> bool) {
        if self.items.len() < count {
            self.items.resize(count, 0);
        }
        let (items, mut len) = (&mut self.items[..count], 0);
        for index in 0..count {
            items[len] = index as u32;
            len += usize::from(keep(index));
        }
        self.len = len;
    }

    /// Keeps those of the picks that `keep` accepts.
    #[inline(always)]
    fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (items, mut len) = (&mut self.items[..self.len], 0);
        for at in 0..items.len() {
            items[len] = items[at];
            len += usize::from(keep(items[at] as usize));
        }
        self.len = len;
    }
}

/// The shard is taken from the hash's top bits and the slot from those below.
const SHARD_BITS: u32 = 6;

#[inline(always)]
fn shard_of(hash: u64, shards: usize) -> usize {
    (hash >> (64 - SHARD_BITS)) as usize & (shards - 1)
}

/// How many slots a bucket has. A probe begins at the start of one, so most states lie within their own.
#[inline(always)]
fn bucket(width: usize) -> usize {
    if width == 1 { 4 } else { 2 }
}

impl Shard {
    fn new(slots: usize, width: usize, budget: &Budget) -> Result<Shard, Limit> {
        let words = Words::zeroed(slots * width, budget)?;
        Ok(Shard { slots: words, shift: 64 - slots.ilog2(), mask: slots - 1, room: slots / 8 * 5, has_zero: false })
    }

    #[inline(always)]
    fn home(&self, hash: u64, width: usize) -> usize {
        (hash << SHARD_BITS >> self.shift) as usize & !(bucket(width) - 1)
    }

    /// The slot that holds `state`, or the empty one where it belongs; and whether it is empty.
    #[inline(always)]
    fn probe(&self, state: &[u64], hash: u64) -> (usize, bool) {
        let mut index = self.home(hash, state.len());
        loop {
            let slot = &self.slots[index * state.len()..][..state.len()];
            let empty = is_zero(slot);
            // One branch for both outcomes: which of them it is cannot be predicted.
            if u8::from(empty) + u8::from(same(slot, state)) != 0 {
                return (index, empty);
            }
            index = (index + 1) & self.mask;
        }
    }

    /// Needs `room`. True if the state is new.
    #[inline(always)]
    fn insert(&mut self, state: &[u64], hash: u64) -> bool {
        if is_zero(state) {
            return !std::mem::replace(&mut self.has_zero, true);
        }
        let (index, empty) = self.probe(state, hash);
        self.slots[index * state.len()..][..state.len()].copy_from_slice(state);
        self.room -= usize::from(empty);
        empty
    }
}

#[inline(always)]
fn is_zero(state: &[u64]) -> bool {
    state.iter().fold(0, |bits, word| bits | word) == 0
}

#[cold]
#[inline(never)]
fn grow<const W: usize>(shard: &mut Shard, width: usize, budget: &Budget) -> Result<(), Limit> {
    let width = known::<W>(width);
    let mut larger = Shard::new((shard.mask + 1) * 2, width, budget)?;
    let mut full = Picks::default();
    for block in shard.slots.chunks(512 * width) {
        full.fill(block.len() / width, |index| !is_zero(&block[index * width..][..width]));
        for &index in full.as_slice() {
            let state = &block[index as usize * width..][..width];
            larger.insert(state, hash(state));
        }
    }
    larger.has_zero = shard.has_zero;
    *shard = larger;
    Ok(())
}

/// The bucket of the state at `index`, or of the last one, with its memory asked for.
#[inline(always)]
fn bucket_of<'s, const W: usize>(shards: &'s [Shard], width: usize, states: &[u64], index: usize) -> &'s [u64] {
    let width = known::<W>(width);
    let hash = hash(&states[(index * width).min(states.len() - width)..][..width]);
    let shard = &shards[shard_of(hash, shards.len())];
    let slots = &shard.slots[shard.home(hash, width) * width..][..bucket(width) * width];
    prefetch(slots, 0);
    if W == 0 {
        prefetch(slots, slots.len() - 1);
    }
    slots
}

/// Most successors have been seen before. A pass that only reads, and never branches on what it finds, drops those.
fn unseen_hashed<const W: usize>(shards: &[Shard], width: usize, states: &[u64], unseen: &mut Picks) {
    let (count, mut buckets) = (states.len() / known::<W>(width), [&[][..]; AHEAD]);
    for (index, slots) in buckets.iter_mut().enumerate().take(count) {
        *slots = bucket_of::<W>(shards, width, states, index);
    }
    unseen.fill(count, |index| {
        let width = known::<W>(width);
        #[cfg(target_family = "wasm")]
        if index % AHEAD == 0 {
            super::words::touch(&buckets);
        }
        let slots =
            std::mem::replace(&mut buckets[index % AHEAD], bucket_of::<W>(shards, width, states, index + AHEAD));
        let (slots, state, mut is_there) = (&slots[..bucket(width) * width], &states[index * width..][..width], false);
        for slot in 0..bucket(width) {
            is_there |= same(&slots[slot * width..][..width], state);
        }
        !is_there | is_zero(state)
    });
}

fn insert_hashed<const W: usize>(
    shards: &mut [Shard],
    width: usize,
    states: &[u64],
    fresh: &mut Picks,
    budget: &Budget,
) -> Result<(), Limit> {
    let (width, mut outcome) = (known::<W>(width), Ok(()));
    unseen_hashed::<W>(shards, width, states, fresh);
    fresh.retain(|index| {
        let width = known::<W>(width);
        let state = &states[index * width..][..width];
        let hash = hash(state);
        let shard = &mut shards[shard_of(hash, shards.len())];
        if shard.room == 0 {
            outcome = outcome.and_then(|()| grow::<W>(shard, width, budget));
            if outcome.is_err() {
                return false;
            }
        }
        shard.insert(state, hash)
    });
    outcome
}

fn unseen_bits<T>(bitmap: &[T], read: impl Fn(&T) -> u64, states: &[u64], unseen: &mut Picks) {
    /// A bitmap of fewer words stays in the caches, where asking ahead only costs time.
    const CACHED_WORDS: usize = 1 << 16;
    let is_unseen = |index: usize| read(&bitmap[(states[index] >> 6) as usize]) >> (states[index] & 63) & 1 == 0;
    if bitmap.len() <= CACHED_WORDS {
        return unseen.fill(states.len(), is_unseen);
    }
    let ask = |state: &u64| prefetch(bitmap, (state >> 6) as usize);
    states.iter().take(AHEAD).for_each(ask);
    unseen.fill(states.len(), |index| {
        if let Some(state) = states.get(index + AHEAD) {
            ask(state);
        }
        is_unseen(index)
    });
}

/// Adds `states` to a bitmap that other threads are adding to, and picks those that this thread was the first to add.
pub fn claim(bitmap: &[AtomicU64], states: &[u64], fresh: &mut Picks) {
    unseen_bits(bitmap, |word| word.load(Relaxed), states, fresh);
    fresh.retain(|index| {
        let (word, bit) = (&bitmap[(states[index] >> 6) as usize], 1 << (states[index] & 63));
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    });
}

/// A share of the set that one thread may insert into while others insert into theirs.
pub enum Part<'a> {
    Bitmap(&'a mut [u64]),
    Shards(&'a mut [Shard], usize),
}

impl Part<'_> {
    /// Adds `states`, and picks the first of each that is new.
    pub fn insert(&mut self, states: &[u64], fresh: &mut Picks, budget: &Budget) -> Result<(), Limit> {
        match self {
            Part::Shards(shards, width) => by_width!(*width, insert_hashed(shards, *width, states, fresh, budget)),
            Part::Bitmap(bitmap) => {
                let bitmap = &mut **bitmap;
                unseen_bits(bitmap, |&word| word, states, fresh);
                fresh.retain(|index| {
                    let (word, bit) = (&mut bitmap[(states[index] >> 6) as usize], 1 << (states[index] & 63));
                    std::mem::replace(word, *word | bit) & bit == 0
                });
                Ok(())
            }
        }
    }
}

impl Visited {
    pub fn new(width: usize, bits: Option<u32>, threads: usize, budget: &Budget) -> Result<Visited, Limit> {
        let count = threads.next_power_of_two().clamp(8, 1 << SHARD_BITS);
        let shards = (0..count).map(|_| Shard::new(8, width, budget)).collect::<Result<_, _>>()?;
        let bitmap_words = bits.filter(|&bits| bits <= WIDEST_BITMAP).map(|bits| 1 << bits.saturating_sub(6));
        Ok(Visited { width, bitmap_words, bitmap: None, shards })
    }

    /// Moves to a bitmap if the number of states seen now justifies one.
    pub fn adapt(&mut self, states: u64, budget: &Budget) {
        let Some(words) = self.bitmap_words else { return };
        // A bitmap of a few dozen megabytes is cleared faster than a table of that many states is filled.
        let bytes_a_state = if words * 8 <= 32 << 20 { 1024 } else { 24 };
        if words as u64 * 8 > states * bytes_a_state {
            return;
        }
        self.bitmap_words = None;
        let Ok(mut bitmap) = Words::zeroed(words, budget) else { return };
        for shard in self.shards.drain(..) {
            for &state in shard.slots.iter().filter(|&&state| state != 0) {
                bitmap[(state >> 6) as usize] |= 1 << (state & 63);
            }
            bitmap[0] |= u64::from(shard.has_zero);
        }
        self.bitmap = Some(bitmap);
    }

    pub fn insert(&mut self, states: &[u64], fresh: &mut Picks, budget: &Budget) -> Result<(), Limit> {
        match &mut self.bitmap {
            Some(bitmap) => Part::Bitmap(bitmap).insert(states, fresh, budget),
            None => Part::Shards(&mut self.shards, self.width).insert(states, fresh, budget),
        }
    }

    /// Picks the states that may not be in the set, which leaves few that are. It changes nothing.
    pub fn unseen(&self, states: &[u64], unseen: &mut Picks) {
        let Some(bitmap) = self.bitmap.as_deref() else {
            return by_width!(self.width, unseen_hashed(&self.shards, self.width, states, unseen));
        };
        unseen_bits(bitmap, |&word| word, states, unseen);
    }

    /// The bitmap, if the set is one, for `claim`.
    pub fn shared_bitmap(&mut self) -> Option<&[AtomicU64]> {
        self.bitmap.as_mut().map(Words::shared)
    }

    /// How many parts `threads` threads should split the set into. A bitmap is too quick to be worth splitting.
    pub fn part_count(&self, threads: usize) -> usize {
        if self.bitmap.is_some() { 1 } else { threads.next_power_of_two().min(self.shards.len()) }
    }

    /// Tells which of `parts` parts a state belongs to.
    pub fn router(&self, parts: usize) -> impl Fn(&[u64]) -> usize {
        let shards = self.shards.len().max(1);
        let shift = (shards / parts).ilog2();
        move |state| shard_of(hash(state), shards) >> shift
    }

    pub fn parts(&mut self, parts: usize) -> Vec<Part<'_>> {
        let (each, width) = (self.shards.len() / parts, self.width);
        match &mut self.bitmap {
            Some(bitmap) => vec![Part::Bitmap(bitmap)],
            None => self.shards.chunks_mut(each).map(|shards| Part::Shards(shards, width)).collect(),
        }
    }
}
