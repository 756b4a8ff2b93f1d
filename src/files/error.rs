//! What is wrong with a file, and where.

use super::characters::{is_invisible, is_mark};
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file could not be read or written. It prints as the file's name, the place and the cause,
/// followed for a scene by the line at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    place: Option<Place>,
    problem: String,
    io_kind: Option<io::ErrorKind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
}

impl FileError {
    pub(super) fn new(path: &Path, problem: impl ToString) -> Self {
        /// Bytes kept at either end of a longer problem. It names the entry first and the cause last.
        const KEPT: usize = 600;
        let mut problem = problem.to_string();
        if problem.len() > 2 * KEPT {
            let [start, end] = [KEPT, problem.len() - KEPT].map(|i| problem.floor_char_boundary(i));
            problem.replace_range(start..end, "…");
        }
        Self { path: path.into(), place: None, problem, io_kind: None }
    }

    pub(super) fn io(path: &Path, what: &str, error: &io::Error) -> Self {
        Self { io_kind: Some(error.kind()), ..Self::new(path, format!("{what}: {error}")) }
    }

    /// The same error, placed at a byte `offset` into the file's `text`.
    #[cfg(feature = "scene")]
    pub(super) fn at(self, text: &str, offset: usize) -> Self {
        /// Characters shown on either side of the place.
        const CONTEXT: usize = 80;
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let column = before[start..].chars().count();
        let line = text[start..].lines().next().unwrap_or_default();
        let shown = line.chars().skip(column.saturating_sub(CONTEXT)).take(2 * CONTEXT);
        let excerpt = shown.collect::<String>().trim_ascii().into();
        let line = before.matches('\n').count() + 1;
        Self { place: Some(Place { line, column: column + 1, excerpt }), ..self }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line and column in a scene, both counted from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// What the system said, if the file could not be opened, read or written at all.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(Place { line, column, .. }) = self.place {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", Printable(&self.problem))?;
        match &self.place {
            Some(Place { line, excerpt, .. }) if !excerpt.is_empty() => {
                write!(f, "\n  line {line}: {}", Printable(excerpt))
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for FileError {}

/// Text from a file, with the characters that a terminal would obey or hide written as escapes.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = std::iter::once(' ').chain(self.0.chars());
        before.zip(self.0.chars()).try_for_each(|(before, c)| {
            // Thai, Hindi and many other scripts are spelt with marks on their letters.
            let seen =
                !is_invisible(c) || matches!(c, ' ' | '\t') || !before.is_ascii() && is_mark(c);
            if seen { write!(f, "{c}") } else { write!(f, "{}", c.escape_default()) }
        })
    }
}
