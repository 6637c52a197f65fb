//! Values as source or a problem statement spells them: `[[4,1,2],[5,0,3]]`, `"0202"`, `4..10`.

use std::collections::BTreeMap;

use super::characters::{ends_word, is_closer, is_colon, is_mark, is_opener, is_quote, narrow, shown};
use super::scanner::{Read, Scanner, check_size, integer};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{ESCAPES, dedent, unescaped};
use crate::value::{Format, Set, Value};
use crate::words::counted;

impl<'a> Scanner<'a> {
    pub fn opens_literal(&self, format: &Format<usize>) -> bool {
        let Some(next) = self.peek() else { return false };
        match format {
            Format::Text => is_quote(next),
            Format::Grid(..) => is_quote(next) || matches!(next, '[' | '{'),
            Format::Set(item, _) if matches!(**item, Format::Int) && self.next_word().contains("..") => true,
            // Among tuples, a `(` opens the first of them.
            Format::List(item, _) | Format::Set(item, _) if !item.is_single() => matches!(next, '[' | '{'),
            _ => !format.is_single() && is_opener(next),
        }
    }

    /// A literal that does not run into what follows it.
    pub fn whole_literal(&mut self, format: &Format<usize>) -> Read<Value> {
        let value = self.literal(format)?;
        match self.peek() {
            Some(next) if !ends_word(next) => Err(self.unexpected("a comma or the line's end")),
            _ => Ok(value),
        }
    }

    pub fn literal(&mut self, format: &Format<usize>) -> Read<Value> {
        let start = self.at;
        match format {
            Format::Text if self.peek().is_some_and(is_quote) => {
                let text = self.quoted()?;
                self.stored_text(&text)
            }
            Format::Text => {
                let word = self.bare_word(format)?;
                self.stored_text(word)
            }
            Format::Int | Format::Bool | Format::Enum(_) => {
                let word = self.bare_word(format)?;
                self.single(word, format)
            }
            Format::Tuple(parts) => self.parts(parts).map(Value::tuple),
            Format::Set(item, size) if matches!(**item, Format::Int) && self.next_word().contains("..") => {
                let set = self.range()?;
                check_size(self.name, *size, set.len(), "item", self.since(start))?;
                Ok(Value::Set(set))
            }
            Format::List(item, size) | Format::Set(item, size) => {
                let items = self.bracketed(&self.wanted(format), |this| this.literal(item))?;
                check_size(self.name, *size, items.len() as u64, "item", self.since(start))?;
                self.collected(format, items, start)
            }
            Format::Grid(grid) => self.literal_grid(grid),
            Format::Like(inner, _) => self.literal(inner),
            Format::Table(entry) => self.table(&entry[0], &entry[1]),
        }
    }

    fn next_word(&self) -> &'a str {
        let rest = self.rest();
        let ends = |c| is_colon(c) || ends_word(c) || is_opener(c) || is_closer(c);
        &rest[..rest.find(ends).unwrap_or(rest.len())]
    }

    fn bare_word(&mut self, format: &Format<usize>) -> Read<&'a str> {
        let word = self.next_word();
        self.at += word.len();
        if word.is_empty() { Err(self.unexpected(&self.wanted(format))) } else { Ok(word) }
    }

    fn range(&mut self) -> Read<Set> {
        let word = self.bare_word(&Format::Int)?;
        let (first, last) = word.split_once("..").unwrap_or((word, word));
        let end = |digits| {
            integer(self.name, digits, self.span(word)).map_err(|error| error.help("write a range as `4..10`"))
        };
        Ok(match last.strip_prefix('<') {
            Some(past) => end(past)?
                .checked_sub(1)
                .map_or(Ok(Set::empty()), |last| end(first).map(|first| Set::range(first, last)))?,
            None => Set::range(end(first)?, end(last)?),
        })
    }

    /// One value for each format, in brackets.
    pub fn parts(&mut self, formats: &[Format<usize>]) -> Read<Vec<Value>> {
        let (start, wanted, mut left) = (self.at, counted(formats.len(), "value"), formats.iter());
        let name = self.name;
        let miscounted = |span, label: &str| {
            Diagnostic::new(Code::BadInput, format!("`{name}` needs {wanted} between these brackets"))
                .label(span, label)
                .help("give one value for each part that the puzzle declares")
        };
        let parts = self.bracketed(&format!("{wanted} in brackets"), |this| match left.next() {
            Some(format) => this.literal(format),
            None => Err(miscounted(this.span(this.next_word()), "one too many")),
        })?;
        if parts.len() < formats.len() { Err(miscounted(self.since(start), "too few")) } else { Ok(parts) }
    }

    fn table(&mut self, keys: &Format<usize>, values: &Format<usize>) -> Read<Value> {
        let mut entries = BTreeMap::new();
        self.bracketed("a table", |this| {
            let (start, key) = (this.at, this.literal(keys)?);
            let span = this.since(start);
            this.skip_blanks();
            if this.peek() != Some(':') {
                return Err(this.unexpected("a `:`").help("write a table as `{key: value, …}`"));
            }
            this.advance();
            this.skip_blanks();
            if entries.insert(key, this.literal(values)?).is_none() {
                return Ok(());
            }
            let message = format!("`{}` has the key {} twice", this.name, shown(span.of(this.text)));
            Err(Diagnostic::new(Code::DuplicateKey, message).label(span, "the second time").help("keep one of them"))
        })?;
        let (keys, values) = entries.into_iter().unzip();
        Ok(Value::table(Set::sorted(keys), values))
    }

    /// The items between any pair of brackets.
    pub fn bracketed<T>(&mut self, wanted: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let start = self.at;
        let closer = match self.peek() {
            Some('(') => ')',
            Some('[') => ']',
            Some('{') => '}',
            _ => return Err(self.unexpected(wanted).help("put it in brackets")),
        };
        self.advance();
        let (opener, mut items) = (self.since(start), Vec::new());
        loop {
            let gap = self.take_while(ends_word);
            if gap.matches(is_mark).count() > usize::from(!items.is_empty()) {
                return Err(self.empty_field(gap));
            }
            match self.peek() {
                Some(next) if next == closer => break,
                Some(next) if !is_closer(next) => {
                    self.reserve(1)?;
                    items.push(item(self)?);
                }
                _ => {
                    let error = self.unexpected(&format!("a `{closer}`"));
                    return Err(error.label(opener, "opened here").help(format!("close it with `{closer}`")));
                }
            }
        }
        self.advance();
        Ok(items)
    }

    /// A text in quotes, at its opening quote.
    pub fn quoted(&mut self) -> Read<String> {
        let (start, quote) = (self.at, self.peek());
        if let Some((raw, _)) = self.rest().strip_prefix("\"\"\"").and_then(|rest| rest.split_once("\"\"\"")) {
            self.at += raw.len() + 6;
            return Ok(dedent(raw));
        }
        // A curly quote inside straight ones is part of the text.
        let is_straight = self.rest().starts_with(['"', '\'']);
        self.advance();
        let mut text = String::new();
        loop {
            text +=
                self.take_while(|c| c != '\n' && c != '\\' && Some(if is_straight { c } else { narrow(c) }) != quote);
            let (stop, next) = (self.at, self.peek());
            if matches!(next, None | Some('\n')) {
                return Err(Diagnostic::new(Code::BadInput, format!("a text in `{}` is never closed", self.name))
                    .label(self.since(start), "no closing quote")
                    .help("end it with the same quote, on the same line"));
            }
            self.advance();
            if next == quote {
                return Ok(text);
            }
            let Some(escaped) = self.rest().chars().next().and_then(unescaped) else {
                let error = Diagnostic::new(Code::BadInput, format!("a text in `{}` has an unknown escape", self.name));
                return Err(error.label(Span::new(stop, self.at), "starts an escape").help(ESCAPES));
            };
            text.push(escaped);
            self.advance();
        }
    }
}
