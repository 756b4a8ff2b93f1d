//! Builds a scene's materials from its base, the files that it includes, and its own tables.

use super::materials;
use super::source::Source;
use super::value::{Fault, Table, Value};
use crate::Materials;
use crate::files::loader::plain;
use crate::files::{FileError, Loader, MAX_INCLUDES, MAX_SCENE_BYTES};
use std::path::PathBuf;

const KEYS: [&str; 3] = ["include", "materials", "reaction"];

/// The files of one scene.
pub struct Includes<'a> {
    loader: &'a Loader,
    /// The scene, and the files that lead from it to the one being read.
    open: Vec<PathBuf>,
    /// Every file that has been included. Each counts only the first time.
    pub seen: Vec<PathBuf>,
    pub warnings: Vec<FileError>,
}

impl<'a> Includes<'a> {
    pub fn new(loader: &'a Loader) -> Self {
        Self { loader, open: Vec::new(), seen: Vec::new(), warnings: Vec::new() }
    }

    /// Applies to `materials` the files that `root` includes, and then its own tables.
    pub fn apply(
        &mut self,
        source: Source<'_>,
        root: Table<'_>,
        mut materials: Materials,
    ) -> Result<Materials, FileError> {
        let placed = |fault| source.placed(fault);
        let files =
            root.read("include", |all| all.list("a list of files, such as [\"ores.toml\"]"));
        self.open.push(plain(source.path));
        for file in files.map_err(placed)?.into_iter().flatten() {
            let Some(path) = self.admit(source, file).map_err(placed)? else { continue };
            let bytes = self.loader.read(&path, MAX_SCENE_BYTES);
            let bytes = bytes.map_err(|error| placed(file.fault(format!("include {error}"))))?;
            materials = self.include(Source::new(&bytes, &path)?, materials)?;
        }
        self.open.pop();
        let changed =
            materials::read(root, &materials, (source.path, self.loader)).map_err(placed)?;
        self.warnings.extend(materials::warnings(root, &materials).into_iter().map(placed));
        Ok(changed)
    }

    /// The path of the `file` that `source` names, unless it has been included already.
    fn admit(&mut self, source: Source<'_>, file: Value<'_>) -> Result<Option<PathBuf>, Fault> {
        let path = source.path.parent().unwrap_or(source.path).join(file.string()?);
        let name = plain(&path);
        if self.open.contains(&name) {
            return Err(
                file.fault(format!("include {} leads in a loop, back to this file", file.typed()))
            );
        } else if self.seen.contains(&name) {
            return Ok(None);
        } else if self.seen.len() == MAX_INCLUDES {
            return Err(
                file.fault(format!("a scene can include at most {MAX_INCLUDES} files in all"))
            );
        }
        self.seen.push(name);
        Ok(Some(path))
    }

    pub fn include(
        &mut self,
        source: Source<'_>,
        materials: Materials,
    ) -> Result<Materials, FileError> {
        let document = source.parse()?;
        let root = Table::root(&document, source.text);
        let of_a_scene =
            |value: &Value<'_>| super::KEYS.contains(&value.key) && !KEYS.contains(&value.key);
        if let Some(value) = root.values().find(of_a_scene) {
            let problem = "belongs in the scene; an included file has only materials and reactions";
            return Err(source.placed(value.fault(format!("{} {problem}", value.key))));
        }
        root.only(&KEYS).map_err(|fault| source.placed(fault))?;
        self.apply(source, root, materials)
    }
}
