//! Drives the `pz` binary as a user would.

use std::path::Path;

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `pz` from the root of the repository.
pub fn pz(args: &[&str]) -> Output {
    pz_in(Path::new(env!("CARGO_MANIFEST_DIR")), args, b"")
}

/// A search is run on each engine, and they must agree, unless its options make that impossible.
///
/// A logic puzzle is run once: the interpreter would try every combination, and may give another solution.
pub fn pz_in(folder: &Path, args: &[&str], stdin: &[u8]) -> Output {
    const SEARCHES: [&str; 5] = ["solve", "explore", "test", "generate", "verify"];
    const RUN_ONCE: [&str; 9] =
        ["--engine", "--stats", "--timeout", "--max-memory", "--spill", "--hosts", "--html", "--dot", "--help"];
    let is_search = args.first().is_some_and(|command| SEARCHES.contains(command));
    let names_logic = args.iter().any(|arg| arg.ends_with(".pz") && is_logic(&folder.join(arg)));
    if !is_search || names_logic || args.iter().any(|arg| RUN_ONCE.iter().any(|option| arg.starts_with(option))) {
        return once(folder, args, stdin);
    }
    let on = |engine| once(folder, &[&args[..1], &["--engine", engine], &args[1..]].concat(), stdin);
    let (native, evaluated) = (on("native"), on("interpreter"));
    assert_eq!(
        (native.status, &native.stdout),
        (evaluated.status, &evaluated.stdout),
        "the engines differ on {args:?}"
    );
    // A limit's message has times in it.
    assert!(
        native.stderr == evaluated.stderr || args.contains(&"--max-states"),
        "{}\n{}",
        native.stderr,
        evaluated.stderr
    );
    native
}

/// Whether this file has a `find`, or uses a file beside it or a bundled one that has.
pub fn is_logic(puzzle: &Path) -> bool {
    let read = |path: &Path| path.is_file().then(|| std::fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let has_find = |source: &str| source.lines().any(|line| line.starts_with("find "));
    let source = read(puzzle);
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles");
    let mut used = source.lines().filter_map(|line| line.strip_prefix("use \"")?.split('"').next());
    has_find(&source) || used.any(|name| has_find(&(read(&puzzle.with_file_name(name)) + &read(&library.join(name)))))
}

fn once(folder: &Path, args: &[&str], stdin: &[u8]) -> Output {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pz"));
    let output = command.current_dir(folder).args(args).env_remove("COLUMNS").write_stdin(stdin).output().unwrap();
    Output {
        status: output.status.code().expect("pz was not killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `pz` in a new folder that holds these files.
pub fn with_files(files: &[(&str, &[u8])], args: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    pz_in(folder.path(), args, b"")
}

/// Runs `pz COMMAND puzzle.pz OPTIONS…` on this source.
pub fn run(command: &str, source: &str, options: &[&str]) -> Output {
    with_files(&[("puzzle.pz", source.as_bytes())], &[&[command, "puzzle.pz"], options].concat())
}

impl Output {
    /// The objects that `--json` printed.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
