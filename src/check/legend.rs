//! Checks `show` and `legend`.

use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::Context;
use super::tree::Expr;
use super::types::Type;
use crate::diagnostic::{Code, Diagnostic, Span, closest, listed};
use crate::syntax::ast::{self, LegendLine, Name, Quoted};

pub const COLOURS: [&str; 12] =
    ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "grey", "black", "white"];
pub const SHAPES: [&str; 10] =
    ["square", "circle", "diamond", "triangle", "star", "floor", "wall", "ring", "dot", "cross"];
/// In code points, of which one emoji can have ten.
const LONGEST_GLYPH: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Legend {
    pub looks: Vec<Look>,
    pub join: Option<Expr>,
    pub border: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Look {
    /// None, for the `else` line.
    pub symbols: Vec<String>,
    pub name: String,
    pub colour: Option<Colour>,
    /// One of `SHAPES`.
    pub shape: Option<&'static str>,
    pub glyph: Option<String>,
    /// The symbol after `on`.
    pub under: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Colour {
    Named(&'static str),
    Rgb([u8; 3]),
}

/// Where each thing that may be given only once was given, by what a message calls it.
type Given = FxHashMap<String, Span>;

impl<'a> Checker<'a> {
    pub(super) fn show(&mut self, picture: &'a ast::Expr, most: Option<&'a ast::Expr>) {
        let picture = self.code(Context::Expression, |this| this.expression(picture));
        let ty = self.types.resolve(&picture.ty);
        let is_bars = match &ty {
            Type::Table(key, _) if key.is_cell() => false,
            Type::List(item) | Type::Table(_, item) => matches!(**item, Type::Int | Type::List(_)),
            _ => false,
        };
        let is_drawable = match &ty {
            _ if is_bars => true,
            Type::List(line) => self.types.unify(line, &Type::Text),
            Type::Table(key, _) => key.is_cell(),
            _ => ty == Type::Text,
        };
        if !is_drawable && !ty.has_error() {
            let message = "`show` takes a text, a table with cells as keys, or a list of lines, numbers or stacks";
            let error = Diagnostic::new(Code::TypeMismatch, message)
                .label(picture.span(), format!("this is `{}`", self.spell(&ty)));
            self.report(error.help(format!("write `show text({})`", self.quote(picture.span()))));
        }
        if let Some(most) = most.map(|most| self.code(Context::Expression, |this| this.expression(most))) {
            let each = match &most.ty {
                Type::List(item) | Type::Table(_, item) => item,
                whole => whole,
            };
            if !is_bars && is_drawable {
                let error = Diagnostic::new(Code::TypeMismatch, "only numbers and stacks are shown with a `max`");
                let error = error
                    .label(most.span(), "how much a bottle holds")
                    .label(picture.span(), format!("this is `{}`", self.spell(&ty)));
                self.report(error.help("remove the `max`, or show a list of ints or of lists"));
            } else if !self.types.unify(each, &Type::Int) {
                let error = Diagnostic::new(Code::TypeMismatch, "`max` takes an int, or a list or table of them");
                let error = error.label(most.span(), format!("this is `{}`", self.spell(&most.ty)));
                self.report(error.help("give one size for all the bottles, or one for each"));
            }
            self.program.show_max = Some(most.expr);
        }
        self.program.show = Some(picture.expr);
    }

    pub(super) fn legend(&mut self, lines: &'a [LegendLine]) {
        let is_show = |declaration: &ast::Declaration| self.source.slice(declaration.keyword) == "show";
        if !self.declarations.iter().any(is_show) {
            let error = Diagnostic::new(Code::Misplaced, "a `legend` needs a `show`");
            let error = error.label(self.declarations[self.body.horizon].keyword, "there is no picture");
            self.report(error.help("a legend describes the symbols that `show` draws"));
        }
        let mut given = Given::default();
        for line in lines {
            match line {
                LegendLine::Join(keyword, pieces) => {
                    self.once(&mut given, "a `join`".into(), *keyword);
                    self.program.legend.join = Some(self.code(Context::Expression, |this| this.pieces(pieces)));
                }
                LegendLine::Border(keyword, regions) => {
                    self.once(&mut given, "a `border`".into(), *keyword);
                    self.program.legend.border = Some(self.code(Context::Expression, |this| this.regions(regions)));
                }
                LegendLine::Look { head, symbols, name, words, texts, under } => {
                    if symbols.is_empty() {
                        self.once(&mut given, "an `else`".into(), *head);
                    }
                    for symbol in symbols {
                        self.once(&mut given, format!("the symbol {:?}", symbol.text), symbol.span);
                    }
                    for empty in symbols.iter().chain([name]).filter(|text| text.text.is_empty()) {
                        self.bad_look(
                            empty,
                            "a symbol or a name cannot be empty",
                            "write what `show` draws, and then what to call it",
                        );
                    }
                    under.iter().for_each(|under| self.underlay(under, lines));
                    let look = Look {
                        symbols: symbols.iter().map(|symbol| symbol.text.clone()).collect(),
                        name: name.text.clone(),
                        under: under.as_ref().map(|under| under.text.clone()),
                        ..self.look(words, texts)
                    };
                    self.program.legend.looks.push(look);
                }
            }
        }
    }

    fn pieces(&mut self, pieces: &'a ast::Expr) -> Expr {
        let (pieces, piece) = (self.expression(pieces), Type::set(Type::cell()));
        let wanted = if let Type::Set(_) = pieces.ty { Type::set(piece) } else { Type::list(piece) };
        self.expect(&pieces, &wanted);
        pieces.expr
    }

    fn regions(&mut self, regions: &'a ast::Expr) -> Expr {
        let regions = self.expression(regions);
        let ty = self.types.resolve(&regions.ty);
        let fits = match &ty {
            Type::Table(key, _) => self.types.unify(key, &Type::cell()),
            Type::List(region) | Type::Set(region) => self.types.unify(region, &Type::set(Type::cell())),
            _ => false,
        };
        if !fits && !ty.has_error() {
            let message = "`border` takes a list or set of regions, or a table from each cell to its region";
            let error = Diagnostic::new(Code::TypeMismatch, message)
                .label(regions.span(), format!("this is `{}`", self.spell(&ty)));
            self.report(error.help("a region is a set of cells; for just one, write `border [region]`"));
        }
        regions.expr
    }

    fn look(&mut self, words: &[Name], texts: &[Quoted]) -> Look {
        let (mut look, mut given) = (Look::default(), Given::default());
        for Name { text, span } in words {
            let find = |known: &[&'static str]| {
                known.iter().copied().find(|known| known == text || *known == "grey" && text == "gray")
            };
            if let Some(colour) = find(&COLOURS) {
                look.colour = Some(Colour::Named(colour));
                self.once(&mut given, "a colour".into(), *span);
            } else if let Some(shape) = find(&SHAPES) {
                look.shape = Some(shape);
                self.once(&mut given, "a shape".into(), *span);
            } else {
                let error = Diagnostic::new(Code::UnknownName, format!("`{text}` is not a colour or a shape"))
                    .label(*span, "unknown");
                let help =
                    format!("the colours are {}; the shapes are {}", listed(COLOURS, "and"), listed(SHAPES, "and"));
                self.report(error.help(help).did_you_mean(closest(text, COLOURS.into_iter().chain(SHAPES))));
            }
        }
        for text in texts {
            if let Some(digits) = text.text.strip_prefix('#').filter(|digits| !digits.is_empty()) {
                let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
                match u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(u32::to_be_bytes) {
                    Some([_, red, green, blue]) => look.colour = Some(Colour::Rgb([red, green, blue])),
                    None => self.bad_look(text, "this is not a colour", "write a colour as \"#rrggbb\""),
                }
                self.once(&mut given, "a colour".into(), text.span);
            } else if (1..=LONGEST_GLYPH).contains(&text.text.chars().count()) {
                look.glyph = Some(text.text.clone());
                self.once(&mut given, "a text to draw".into(), text.span);
            } else {
                self.bad_look(
                    text,
                    "this cannot be drawn on a cell",
                    "the name comes first, and then an emoji or a letter or two",
                );
            }
        }
        look
    }

    fn underlay(&mut self, wanted: &Quoted, lines: &[LegendLine]) {
        let own_underlay = lines.iter().find_map(|line| match line {
            LegendLine::Look { symbols, under, .. } => {
                symbols.iter().any(|symbol| symbol.text == wanted.text).then_some(under)
            }
            LegendLine::Join(..) | LegendLine::Border(..) => None,
        });
        match own_underlay {
            Some(None) => {}
            Some(Some(_)) => self.bad_look(wanted, "this symbol lies on another itself", "name the lowest symbol"),
            None => {
                let error = Diagnostic::new(Code::UnknownName, format!("the legend has no symbol {:?}", wanted.text));
                self.report(error.label(wanted.span, "to be drawn underneath").help("give it a line of its own"));
            }
        }
    }

    fn once(&mut self, given: &mut Given, what: String, span: Span) {
        let error = Diagnostic::new(Code::Repeated, format!("{what} is given twice"));
        if let Some(other) = given.insert(what, span) {
            self.report(
                error
                    .label(span.max(other), "again here")
                    .label(span.min(other), "first here")
                    .help("keep one of them"),
            );
        }
    }

    fn bad_look(&mut self, text: &Quoted, message: &str, help: &str) {
        self.report(Diagnostic::new(Code::BadValue, message).label(text.span, "in the legend").help(help));
    }
}
