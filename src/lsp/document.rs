//! One version of an open file, and the protocol's positions in it, which count UTF-16 units.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::check::{Checked, Extras, Mention, check_with};
use crate::diagnostic::{Source, Span};
use crate::format::{LineEnd, format};
use crate::limits::MAX_PUZZLE_BYTES;

pub struct Document {
    uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    line_end: LineEnd,
    checked: OnceCell<Checked>,
}

impl Document {
    pub fn new(uri: &Uri, text: &str, version: i32) -> Document {
        // `Source` drops a BOM and mends doubled line ends, but here every position must stay where the editor has it.
        let lead = if text.starts_with('\u{feff}') { " " } else { "" };
        let plain = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        let source = Source::new(uri.0.rsplit('/').next().unwrap_or_default(), &format!("{lead}{plain}"));
        Document { uri: uri.clone(), version, source, line_end: LineEnd::of(text), checked: OnceCell::new() }
    }

    pub fn with_text(&self, text: &str) -> Document {
        Document::new(&self.uri, text, self.version)
    }

    pub fn checked(&self) -> &Checked {
        self.checked.get_or_init(|| {
            let neighbours = |user: &Source, name: &str| Ok(self.file_beside(user, name));
            let extras = Extras { neighbours: Some(&neighbours), with_mentions: true, ..Extras::default() };
            check_with(&self.source, &extras)
        })
    }

    /// The file that a `use` in `user` names, if it can be read.
    fn file_beside(&self, user: &Source, name: &str) -> Option<Arc<Source>> {
        let own = if self.holds(user.whole()) { path_of(&self.uri)? } else { user.name.clone() };
        let path = Path::new(&own).with_file_name(name);
        let is_readable = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_PUZZLE_BYTES as u64);
        if is_readable { Some(Source::decode(path.to_str()?, &std::fs::read(&path).ok()?)) } else { None }
    }

    /// The meanings of the name under the cursor or just before it: one for each time that its function was checked.
    pub fn mentions_at(&self, offset: usize) -> impl Iterator<Item = &Mention> {
        self.checked().mentions.iter().filter(move |mention| {
            self.holds(mention.span) && (mention.span.start..=mention.span.end).contains(&offset)
        })
    }

    pub fn definition(&self, offset: usize) -> Option<Location> {
        self.mentions_at(offset).find_map(|mention| mention.declared).and_then(|span| self.location(span))
    }

    /// `None` if the file does not parse.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let formatted = format(&self.source).ok()?;
        if formatted == self.source.text {
            return Some(Vec::new());
        }
        let range = self.range(Span::new(0, self.source.text.len()));
        Some(vec![TextEdit { range, new_text: self.line_end.applied_to(formatted) }])
    }

    /// A position past the end of its line, or of the file, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.source.line(position.line as usize);
        let mut units = 0;
        let found = line.of(&self.source.text).char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    /// Whether a span lies in this file, and not in one that it uses.
    pub fn holds(&self, span: Span) -> bool {
        span.file == self.source.whole().file
    }

    pub fn range(&self, span: Span) -> Range {
        let source = self.source.holder(span).unwrap_or(&self.source);
        let position = |offset: usize| {
            let line = source.line_of(offset);
            let before = &source.text[source.line(line).start..source.text.floor_char_boundary(offset)];
            Position { line: line as u32, character: before.encode_utf16().count() as u32 }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// `None` in a bundled puzzle, which is no file.
    pub fn location(&self, span: Span) -> Option<Location> {
        let uri = if self.holds(span) { self.uri.clone() } else { uri_of(Path::new(&self.source.holder(span)?.name))? };
        Some(Location { uri, range: self.range(span) })
    }
}

fn path_of(uri: &Uri) -> Option<String> {
    let path = percent_decode_str(uri.0.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/').into() } else { path.into() })
}

fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
    let path = path.to_str().filter(|_| path.is_absolute())?.replace(std::path::MAIN_SEPARATOR, "/");
    Some(Uri(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))))
}
