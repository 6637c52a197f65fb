//! Types as input is read for them.

/// `Size` is an expression until the params before it are known, and then a number.
#[derive(Clone, Debug)]
pub enum Format<Size> {
    Int,
    Bool,
    Text,
    Enum(u32),
    Tuple(Vec<Format<Size>>),
    List(Box<Format<Size>>, Option<Size>),
    Set(Box<Format<Size>>, Option<Size>),
    Grid(Cells, Option<Size>),
    /// Keys and values. Never declared: only the type of a default or of a move's parameter. Read from a literal.
    Table(Box<[Format<Size>; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    Characters,
    Alphabet(String),
    Ints,
}

impl<Size> Format<Size> {
    /// The same format, with each size replaced by what `measure` makes of it.
    pub fn sized<E>(&self, measure: &mut impl FnMut(&Size) -> Result<Option<usize>, E>) -> Result<Format<usize>, E> {
        let size = match self {
            Format::List(_, Some(size)) | Format::Set(_, Some(size)) | Format::Grid(_, Some(size)) => measure(size)?,
            _ => None,
        };
        Ok(match self {
            Format::Int => Format::Int,
            Format::Bool => Format::Bool,
            Format::Text => Format::Text,
            Format::Enum(id) => Format::Enum(*id),
            Format::Tuple(parts) => {
                Format::Tuple(parts.iter().map(|part| part.sized(measure)).collect::<Result<_, E>>()?)
            }
            Format::List(item, _) => Format::List(item.sized(measure)?.into(), size),
            Format::Set(item, _) => Format::Set(item.sized(measure)?.into(), size),
            Format::Grid(cells, _) => Format::Grid(cells.clone(), size),
            Format::Table(entry) => Format::Table([entry[0].sized(measure)?, entry[1].sized(measure)?].into()),
        })
    }
}
