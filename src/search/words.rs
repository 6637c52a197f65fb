//! Zeroed memory for a visited set, and the helpers that treat a slice of words as a state.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use crate::budget::{Account, Budget, Limit};
use crate::host::Pages;

const PAGES_FROM: usize = 128 << 10;

/// Zeroed words, on the heap or in pages of their own.
pub struct Words {
    /// Points into one of the two owners, so that a probe need not ask which.
    start: NonNull<u64>,
    len: usize,
    _heap: Vec<u64>,
    _pages: Option<Pages>,
    _account: Account,
}

// SAFETY: `start` points into memory that this value owns, and is reached only through `&self` and `&mut self`.
unsafe impl Send for Words {}
// SAFETY: as for `Send`.
unsafe impl Sync for Words {}

impl Words {
    pub fn zeroed(len: usize, budget: &Budget) -> Result<Words, Limit> {
        let bytes = len.checked_mul(8).ok_or_else(|| budget.out_of_memory())?;
        let mut _account = budget.account();
        _account.charge(bytes)?;
        if bytes < PAGES_FROM {
            let mut heap = vec![0; len];
            return Ok(Words { start: NonNull::from(&mut heap[..]).cast(), len, _heap: heap, _pages: None, _account });
        }
        let mut pages = Pages::zeroed(len).ok_or_else(|| budget.out_of_memory())?;
        Ok(Words { start: NonNull::from(pages.words()).cast(), len, _heap: Vec::new(), _pages: Some(pages), _account })
    }

    /// The same words, for several threads to set bits in.
    pub fn shared(&mut self) -> &[AtomicU64] {
        assert!(self.start.cast::<AtomicU64>().is_aligned());
        // SAFETY: an `AtomicU64` is laid out as a `u64`, and `&mut self` keeps other access away while this lives.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.len) }
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        // SAFETY: `start` is aligned and begins `len` initialised words, which live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl DerefMut for Words {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: as for `deref`, and `&mut self` makes the access unique.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

/// Asks for the cache line of `words[index]`, ahead of a probe.
#[inline(always)]
pub fn prefetch<T>(words: &[T], index: usize) {
    let address = words.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// WebAssembly has no prefetch. A short loop of loads comes nearest, since the processor waits for them all at once.
#[inline(always)]
#[cfg(target_family = "wasm")]
pub fn touch(buckets: &[&[u64]]) {
    std::hint::black_box(buckets.iter().fold(0, |any, slots| any | slots.first().copied().unwrap_or(0)));
}

#[inline(always)]
pub fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash: u64, &word| {
        let mixed = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    })
}

/// Equality without a call to `memcmp`, which costs more than comparing a word or two.
#[inline(always)]
pub fn same(a: &[u64], b: &[u64]) -> bool {
    let (b, mut difference) = (&b[..a.len()], 0);
    for index in 0..a.len() {
        difference |= a[index] ^ b[index];
    }
    difference == 0
}

/// Calls a function that is generic over the width of a state: 1, 2, or 0 for "known only at run time".
macro_rules! by_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            _ => $function::<0>($($argument),*),
        }
    };
}
pub(super) use by_width;

/// The width inside a function called by `by_width`.
#[inline(always)]
pub fn known<const W: usize>(width: usize) -> usize {
    if W == 0 { width } else { W }
}

/// Appends the states at `picks` to `out`.
pub fn gather(states: &[u64], width: usize, picks: &[u32], out: &mut Vec<u64>) {
    match width {
        1 => out.extend(picks.iter().map(|&pick| states[pick as usize])),
        2 => out.extend(picks.iter().flat_map(|&pick| states.as_chunks::<2>().0[pick as usize])),
        _ => picks.iter().for_each(|&pick| out.extend_from_slice(&states[pick as usize * width..][..width])),
    }
}
