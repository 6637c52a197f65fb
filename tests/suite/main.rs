//! Every test that drives the `pz` binary. They are one program, because each program costs a compile and a link.

mod broken;
mod cluster;
mod commands;
mod common;
mod crossed;
mod design;
mod docs;
mod fmt;
mod guidance;
mod input;
mod language;
mod layers;
mod library;
mod limits;
mod lsp;
mod pictures;
mod plan;
mod play;
mod questions;
mod real_size;
mod released;
mod spill;
mod strategies;
mod surprises;
mod threads;
mod tools;
