//! Results as text, JSON and DOT.

pub mod dot;
pub mod json;
mod panels;
mod picture;
pub mod text;

pub use picture::Picture;

/// Where text is going. It is always written with colours; the output stream drops them where they are not wanted.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub is_terminal: bool,
}
