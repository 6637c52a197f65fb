//! The options that keep the states on disk, or share them among machines.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::console::Console;
use super::files;
use crate::cluster::Hosts;
use crate::diagnostic::Diagnostic;
use crate::run::{Failure, Place, Site, Solver};
use crate::spill::Question;

/// The most bytes in a file of hosts, or of a key.
const LONGEST_FILE: usize = 1 << 20;

#[derive(Args)]
#[command(next_help_heading = "Large spaces")]
pub struct Storage {
    /// Keep the states in this folder, to go past --max-memory. The same command resumes a run that was stopped
    #[arg(long, value_name = "DIR")]
    spill: Option<PathBuf>,
    /// Share the search among processes. FILE has a host:port on each line
    #[arg(long, value_name = "FILE", requires = "rank")]
    hosts: Option<PathBuf>,
    /// Which of the hosts this process is, counted from 0. Rank 0 prints the result
    #[arg(long, value_name = "K", requires = "hosts")]
    rank: Option<usize>,
    /// A secret that every process has. It is needed unless every host is loopback
    #[arg(long, value_name = "FILE", requires = "hosts")]
    key_file: Option<PathBuf>,
    /// Give up on a process that has not come, or has been silent, for this long
    #[arg(long, value_name = "TIME", requires = "hosts", value_parser = patience, default_value = "60s")]
    peer_timeout: Duration,
}

/// Where a command keeps its states. The default is this process's memory.
#[derive(Default)]
pub struct Whereabouts(Option<(Site, Question)>);

impl Storage {
    pub fn whereabouts(&self, command: Question) -> Result<Whereabouts, Diagnostic> {
        let read = |path: &PathBuf| files::read(path, LONGEST_FILE);
        let (list, key) = (self.hosts.as_ref().map(read).transpose()?, self.key_file.as_ref().map(read).transpose()?);
        let (rank, key) = (self.rank.unwrap_or(0), key.as_ref().map(|key| key.text.as_str()));
        let hosts = list.map(|list| Hosts::new(&list, rank, key, self.peer_timeout)).transpose()?;
        // A file at the size that `ulimit -f` allows is then a full disk, and not the end of the process.
        #[cfg(unix)]
        if self.spill.is_some() {
            _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
        }
        let is_large = self.spill.is_some() || hosts.is_some();
        Ok(Whereabouts(is_large.then(|| (Site { spill: self.spill.clone(), hosts }, command))))
    }
}

impl Whereabouts {
    /// The option that was given, which is for one instance.
    pub fn option(&self) -> Option<&'static str> {
        self.0.as_ref().map(|(site, _)| if site.spill.is_some() { "--spill" } else { "--hosts" })
    }

    pub fn place(&self) -> Place {
        if self.0.is_some() { Place::Site } else { Place::Memory }
    }

    /// Whether this is the process that prints the result.
    pub fn prints(&self) -> bool {
        self.0.as_ref().and_then(|(site, _)| site.hosts.as_ref()).is_none_or(|hosts| hosts.rank == 0)
    }

    pub fn run(
        &self,
        solver: &mut Solver,
        console: &mut Console,
        answer: impl FnOnce(&mut Solver, &mut Console) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Some((site, command)) = &self.0 else { return answer(solver, console) };
        let mut notes = Vec::new();
        let outcome = solver.work_at(site, *command, &mut notes, |solver| answer(solver, console));
        notes.iter().for_each(|note| console.remark(&format!("note: {note}")));
        outcome
    }
}

fn patience(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    time.ok().filter(|time| (1..=86_400).contains(&time.as_secs())).ok_or("write a time from 1s to 24h, such as 5m")
}
