//! From a checked program to a search problem: binds params, lays the state out in bits, and runs the moves.

mod binding;
mod domain;
mod instance;
mod layout;
mod space;

pub use binding::{Binding, conform};
pub use instance::{Instance, Played};
pub use space::{Engine, Space};
