//! Records with checksums, written one after another to a file or to memory, and the runs of states in them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

use super::block::{self, PADDING};
use super::folder::Folder;
use super::sorted::States;
use crate::budget::{Account, Budget};
use crate::eval::{Fallible, Fault};

/// A record begins with the length of its payload, its number of states, and its checksum.
pub const RECORD_HEAD: usize = 12;
/// How many blocks one read fetches.
const BLOCKS_A_READ: usize = 16;

pub struct Tape<'a> {
    pub account: Account,
    medium: Medium<'a>,
    pub width: usize,
    /// In bytes.
    pub length: u64,
    /// The index, which stays in memory: each block's place and its first state.
    blocks: Vec<Place>,
    firsts: Vec<u64>,
}

enum Medium<'a> {
    Memory(Vec<u8>),
    /// With its path if it is a scratch file, which goes when that is dropped.
    File(Mutex<File>, &'a Folder, #[expect(dead_code)] Option<TempPath>),
}

#[derive(Clone, Copy)]
struct Place {
    offset: u64,
    /// Of the payload.
    bytes: u32,
    states: u32,
}

/// A block that is ready to be appended.
pub struct Packed {
    first: Vec<u64>,
    pub states: u32,
    payload: Vec<u8>,
}

/// Compresses sorted states.
pub fn pack(states: &[u64], width: usize) -> Vec<Packed> {
    let packed = |states: &[u64]| Packed {
        first: states[..width].into(),
        states: (states.len() / width) as u32,
        payload: block::encode(states, width),
    };
    states.chunks(block::capacity(width) * width).map(packed).collect()
}

/// It covers the offset too, so a record is sound only in its own place.
pub fn record_head(offset: u64, states: u32, payload: &[u8]) -> [u8; RECORD_HEAD] {
    let (length, mut checksum) = (payload.len() as u32, crc32fast::Hasher::new());
    checksum.update(bytemuck::bytes_of(&[offset.to_le(), (u64::from(states) << 32 | u64::from(length)).to_le()]));
    checksum.update(payload);
    bytemuck::cast([length, states, checksum.finalize()].map(u32::to_le))
}

impl<'a> Tape<'a> {
    /// In a scratch file of the folder, or without one, in memory.
    pub fn new(folder: Option<&'a Folder>, width: usize, budget: &'a Budget) -> Fallible<Tape<'a>> {
        let Some(folder) = folder else { return Ok(Tape::on(Medium::Memory(Vec::new()), width, budget)) };
        let (file, path) = folder.scratch()?.into_parts();
        Ok(Tape::on(Medium::File(file.into(), folder, Some(path)), width, budget))
    }

    /// On the folder's file of levels, none of which it knows yet.
    pub fn of_levels(folder: &'a Folder, width: usize, budget: &'a Budget) -> Fallible<Tape<'a>> {
        let file = folder.levels.try_clone().map_err(|error| folder.trouble(error))?;
        Ok(Tape::on(Medium::File(file.into(), folder, None), width, budget))
    }

    fn on(medium: Medium<'a>, width: usize, budget: &'a Budget) -> Tape<'a> {
        Tape { account: budget.account(), medium, width, length: 0, blocks: Vec::new(), firsts: Vec::new() }
    }

    pub fn append(&mut self, blocks: &[Packed]) -> Fallible<()> {
        for Packed { first, states, payload } in blocks {
            self.write(*states, payload)?;
            self.index(first, *states, payload.len())?;
        }
        Ok(())
    }

    /// Appends a record that holds no states.
    pub fn append_note(&mut self, payload: &[u8]) -> Fallible<()> {
        self.write(0, payload).map(|()| self.pass((RECORD_HEAD + payload.len()) as u64))
    }

    fn write(&mut self, states: u32, payload: &[u8]) -> Fallible<()> {
        let record = [&record_head(self.length, states, payload), payload].concat();
        match &mut self.medium {
            Medium::Memory(bytes) => Ok(self.account.extend(bytes, &record)?),
            Medium::File(file, folder, _) => {
                at(file, self.length, |file| file.write_all(&record)).map_err(|error| folder.trouble(error))
            }
        }
    }

    /// Takes in the block that lies at the end of the tape.
    pub fn index(&mut self, first: &[u64], states: u32, bytes: usize) -> Fallible<()> {
        self.account.reserve(&mut self.firsts, self.width)?;
        self.account.push(&mut self.blocks, Place { offset: self.length, bytes: bytes as u32, states })?;
        self.firsts.extend_from_slice(first);
        self.pass((RECORD_HEAD + bytes) as u64);
        Ok(())
    }

    /// Moves the end of the tape past bytes that are there.
    pub fn pass(&mut self, bytes: u64) {
        self.length += bytes;
        self.folder().inspect(|folder| folder.note_growth(bytes));
    }

    /// Forgets all but the first blocks and bytes.
    pub fn rewind(&mut self, blocks: usize, length: u64) {
        self.folder().inspect(|folder| folder.note_removal(self.length - length));
        self.blocks.truncate(blocks);
        self.firsts.truncate(blocks * self.width);
        self.length = length;
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn run(&self, blocks: Range<usize>) -> Run<'_> {
        Run { tape: self, start: blocks.start, end: blocks.end }
    }

    pub fn whole(&self) -> Run<'_> {
        self.run(0..self.blocks.len())
    }

    fn folder(&self) -> Option<&'a Folder> {
        if let Medium::File(_, folder, _) = self.medium { Some(folder) } else { None }
    }

    /// The error for content that this search cannot have written.
    pub fn damaged(&self) -> Fault {
        self.folder().map_or_else(crate::cluster::nonsense, Folder::damaged)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Fallible<()> {
        match &self.medium {
            Medium::Memory(bytes) => out.copy_from_slice(&bytes[offset as usize..][..out.len()]),
            Medium::File(file, folder, _) => {
                at(file, offset, |file| file.read_exact(out)).map_err(|error| folder.trouble(error))?
            }
        }
        Ok(())
    }
}

fn at(file: &Mutex<File>, offset: u64, act: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset)).and_then(|_| act(&mut file))
}

impl Drop for Tape<'_> {
    fn drop(&mut self) {
        self.rewind(0, 0);
    }
}

/// Distinct states in increasing order: some consecutive blocks of a tape.
#[derive(Clone, Copy)]
pub struct Run<'t> {
    pub tape: &'t Tape<'t>,
    start: usize,
    end: usize,
}

/// The buffers that reading needs.
#[derive(Default)]
pub struct Reader {
    bytes: Vec<u8>,
    words: Vec<u64>,
}

impl<'t> Run<'t> {
    pub fn block_count(self) -> usize {
        self.end - self.start
    }

    pub fn states(self) -> u64 {
        self.tape.blocks[self.start..self.end].iter().map(|place| u64::from(place.states)).sum()
    }

    /// The first state of each block.
    pub fn firsts(self) -> States<'t> {
        let width = self.tape.width;
        States { words: &self.tape.firsts[self.start * width..self.end * width], width }
    }

    /// Those of these blocks that it has.
    pub fn part(self, blocks: Range<usize>) -> Run<'t> {
        Run { start: self.end.min(self.start + blocks.start), end: self.end.min(self.start + blocks.end), ..self }
    }

    /// Gives `visit` the states of each block.
    pub fn scan(self, reader: &mut Reader, visit: &mut dyn FnMut(States) -> Fallible<()>) -> Fallible<()> {
        let (Reader { bytes, words }, tape) = (reader, self.tape);
        for places in tape.blocks[self.start..self.end].chunks(BLOCKS_A_READ) {
            let (offset, last) = (places[0].offset, places[places.len() - 1]);
            let length = (last.offset - offset) as usize + RECORD_HEAD + last.bytes as usize;
            bytes.resize(bytes.len().max(length + PADDING), 0);
            tape.read(offset, &mut bytes[..length])?;
            for place in places {
                let (head, rest) = bytes[(place.offset - offset) as usize..].split_at(RECORD_HEAD);
                let (payload, padded) = (&rest[..place.bytes as usize], &rest[..place.bytes as usize + PADDING]);
                words.resize(place.states as usize * tape.width, 0);
                if head != record_head(place.offset, place.states, payload) {
                    return Err(tape.damaged());
                }
                block::decode(padded, tape.width, words).ok_or_else(|| tape.damaged())?;
                visit(States { words, width: tape.width })?;
            }
        }
        Ok(())
    }

    /// Appends all its states to `out`.
    pub fn read(self, reader: &mut Reader, out: &mut Vec<u64>) -> Fallible<()> {
        self.scan(reader, &mut |states| {
            out.extend_from_slice(states.words);
            Ok(())
        })
    }
}
