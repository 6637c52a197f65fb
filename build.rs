//! Lists the files of `puzzles/` for `pz examples`, so that a new puzzle cannot be left out.

use std::io::Result;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=puzzles");
    let mut names = Vec::new();
    for entry in fs::read_dir("puzzles")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".pz").map(str::to_owned));
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    let entry = |name: &String| {
        let path = format!("/puzzles/{name}.pz");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("puzzles.rs"), format!("&[\n{}]\n", names.iter().map(entry).collect::<String>()))
}
