//! A TOML file's text, and the places of its faults.

use super::syntax;
use super::value::Fault;
use crate::files::{FileError, MAX_SCENE_BYTES, check_length};
use std::path::Path;
use toml::de::DeTable;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8], path: &'a Path) -> Result<Self, FileError> {
        check_length(path, bytes.len() as u64, MAX_SCENE_BYTES)?;
        let text = str::from_utf8(bytes).map_err(|error| {
            FileError::new(path, "this is not UTF-8 text; save the scene with the encoding UTF-8")
                .at(&String::from_utf8_lossy(bytes), error.valid_up_to())
        })?;
        Ok(Self { path, text: text.trim_start_matches('\u{feff}') })
    }

    pub fn parse(self) -> Result<DeTable<'a>, FileError> {
        let root = DeTable::parse(self.text);
        Ok(root.map_err(|error| self.placed(syntax::fault(self.text, &error)))?.into_inner())
    }

    pub fn placed(self, fault: Fault) -> FileError {
        let error = FileError::new(self.path, fault.problem);
        match fault.offset {
            Some(offset) => error.at(self.text, offset),
            None => error,
        }
    }
}
