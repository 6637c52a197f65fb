//! pz is a small language for puzzles, and its solver. This is the library behind the `pz` command.
//!
//! ```
//! let source = "
//!     param target = 10
//!     state n: 1..100 = 1
//!     move double { n *= 2; require n <= 100 }
//!     move add { n += 1; require n <= 100 }
//!     goal n == target
//! ";
//! let mut puzzle = pz::Puzzle::compile("count.pz", source)?;
//! puzzle.set("target", "5")?;
//! let pz::Outcome::Solved(solution) = puzzle.solve()? else { panic!("5 can be reached") };
//! assert_eq!(solution.steps(), ["double", "double", "add"]);
//! # Ok::<(), pz::Error>(())
//! ```

// The playground uses only a part of what the command line does. The other build finds what is dead in both.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod action;
#[cfg(target_family = "wasm")]
#[warn(dead_code, unused_imports)]
mod browser;
mod budget;
mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod cluster;
mod codegen;
mod diagnostic;
mod eval;
mod facade;
mod format;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod guidance;
mod host;
mod input;
mod library;
mod limits;
mod logic;
mod lsp;
mod model;
mod operation;
mod report;
mod run;
mod search;
#[cfg(not(target_family = "wasm"))]
mod spill;
mod syntax;
mod value;
mod words;

/// The `pz` command itself. It is public only for the binary.
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use facade::{Error, Outcome, Puzzle, Solution};
