#![allow(dead_code, unused_imports)]
mod diagnostic;
mod limits;
mod search;
mod syntax;
mod value;
