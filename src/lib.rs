#![allow(dead_code, unused_imports)]
mod check;
mod diagnostic;
mod format;
mod limits;
mod search;
mod syntax;
mod value;
