//! From a model to a search problem. `lower` turns its code into the word IR of `ir`, and a back end turns that into
//! machine code or WebAssembly; `Space` runs whichever of that there is, and the evaluator for the rest.

#[cfg_attr(feature = "native", path = "routine.rs")]
#[cfg_attr(not(feature = "native"), path = "no_back_end.rs")]
mod back_end;
mod compiled;
mod cross_check;
#[cfg_attr(not(feature = "native"), allow(dead_code, reason = "only a back end reads all of a kernel"))]
mod ir;
mod lower;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod native;
mod reference;
mod space;
#[cfg(all(test, feature = "native"))]
pub mod tests;
mod tier;
#[cfg(all(feature = "native", any(test, target_family = "wasm")))]
mod wasm;

pub use space::Space;
pub use tier::{CodeCache, Engine};
