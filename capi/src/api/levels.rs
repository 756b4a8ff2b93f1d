//! Makes, loads and saves the states that worlds start from.

use super::status::Status;
use super::values::{LevelId, LoaderId, narrow};
use crate::boundary::error::{Result, guard};
use crate::boundary::handles::{self, Handle};
use crate::boundary::pointers::{
    COOKIE, Out, Raw, check_cookie, give, lend, lend_text, list, required, text,
};
use grainfall::files::{self, Loader};
use grainfall::{Bitmap, Grid, Materials, Snapshot};
use std::ffi::c_char;

pub struct Level {
    pub snapshot: Snapshot,
    warnings: String,
}

impl Handle for LevelId {
    type Object = Level;
    const NOUN: &str = "level";

    fn generation(self) -> u64 {
        self.generation
    }
}

impl Handle for LoaderId {
    type Object = Loader;
    const NOUN: &str = "loader";

    fn generation(self) -> u64 {
        self.generation
    }
}

impl LevelId {
    pub(crate) fn new(snapshot: Snapshot, warnings: String) -> Self {
        Self { generation: handles::insert(Level { snapshot, warnings }) }
    }

    pub(crate) fn snapshot(self) -> Result<Snapshot> {
        self.with(|level| Ok(level.snapshot.clone()))
    }

    fn load(loader: &Loader, path: &str) -> Result<Self> {
        let loaded = loader.load(path)?;
        let warnings = loaded.warnings.iter().map(ToString::to_string).chain(loaded.notice());
        let warnings = Vec::from_iter(warnings).join("\n");
        Ok(Self::new(loaded.snapshot, warnings))
    }
}

/// The materials that are built in. For others, load a scene that defines or includes them.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Pack {
    /// Air, stone, wood, sand, water, oil, gas and fire.
    Standard,
    /// The same under the plain rules, which are the fastest.
    Classic,
    /// Over a hundred, with heat.
    Nature,
}

/// A level of air.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LevelDef {
    /// In cells.
    pub width: i32,
    pub height: i32,
    pub pack: Raw<Pack>,
    /// It drives scattered edits, reactions and decay.
    pub seed: u64,
    /// In cells a tick squared, from 1/64 to 1/2.
    pub gravity: f32,
    /// Whether terrain that is cut loose becomes a body.
    pub collapse: bool,
    /// Leave this as it is.
    cookie: u32,
}

/// 512 by 320 cells, with the standard materials and a gravity of 1/8.
#[unsafe(no_mangle)]
pub extern "C" fn gfDefaultLevelDef() -> LevelDef {
    let pack = Raw::new(Pack::Standard as _);
    LevelDef {
        width: 512,
        height: 320,
        pack,
        seed: 0,
        gravity: 0.125,
        collapse: false,
        cookie: COOKIE,
    }
}

/// Makes a level of air.
#[unsafe(no_mangle)]
pub extern "C" fn gfCreateLevel(def: Option<&LevelDef>, level: Out<LevelId>) -> Status {
    give(level, || {
        let def = required(def, "the definition")?;
        check_cookie(def.cookie, "gfDefaultLevelDef")?;
        let grid = Grid::new(narrow(def.width, "a width")?, narrow(def.height, "a height")?)?;
        let materials =
            match def.pack.among(&[Pack::Standard, Pack::Classic, Pack::Nature], "gfPack")? {
                Pack::Standard => Materials::default(),
                Pack::Classic => Materials::classic(),
                Pack::Nature => Materials::nature(),
            };
        let bitmap = Bitmap::new(grid, materials).with_seed(def.seed).with_collapse(def.collapse);
        Ok(LevelId::new(bitmap.with_gravity(def.gravity)?.into(), String::new()))
    })
}

/// Reads a scene (.toml), a picture (.png) or a save (.grain).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfLoadLevel(path: *const c_char, level: Out<LevelId>) -> Status {
    // SAFETY: The header asks for a text that ends in a zero.
    give(level, || LevelId::load(&Loader::new(), unsafe { text(path, "the path") }?))
}

/// Worlds that were made from the level carry on.
#[unsafe(no_mangle)]
pub extern "C" fn gfDestroyLevel(level: LevelId) -> Status {
    guard(|| level.destroy())
}

/// What its file had that is allowed but probably not meant. It is usually empty.
#[unsafe(no_mangle)]
pub extern "C" fn gfLevel_GetWarnings(level: LevelId, warnings: Out<*const c_char>) -> Status {
    lend_text(warnings, || level.with(|level| Ok(level.warnings.clone())))
}

/// The hash of its cells, as `grainfall run` reports it.
#[unsafe(no_mangle)]
pub extern "C" fn gfLevel_GetHash(level: LevelId, hash: Out<u64>) -> Status {
    give(hash, || level.with(|level| Ok(level.snapshot.bitmap.hash().0)))
}

/// Writes a save. Any old file is replaced in one step, or not at all. To load it, its name must end in .grain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfLevel_Save(level: LevelId, path: *const c_char) -> Status {
    guard(|| {
        // SAFETY: The header asks for a text that ends in a zero.
        let path = unsafe { text(path, "the path") }?;
        level.with(|level| Ok(files::save(&level.snapshot, path)?))
    })
}

/// The bytes of a save, for a game that stores them itself. A loader reads them under a name that ends in .grain.
#[unsafe(no_mangle)]
pub extern "C" fn gfLevel_Encode(
    level: LevelId,
    bytes: Out<*const u8>,
    size: Out<usize>,
) -> Status {
    lend(bytes, size, || {
        level.with(|level| {
            files::check_savable(&level.snapshot, "the level".as_ref())?;
            Ok(files::encode(&level.snapshot))
        })
    })
}

/// Makes a loader with no files, for assets that are in an archive or in the program.
#[unsafe(no_mangle)]
pub extern "C" fn gfCreateLoader(loader: Out<LoaderId>) -> Status {
    give(loader, || Ok(LoaderId { generation: handles::insert(Loader::new()) }))
}

/// Levels that it has loaded stay.
#[unsafe(no_mangle)]
pub extern "C" fn gfDestroyLoader(loader: LoaderId) -> Status {
    guard(|| loader.destroy())
}

/// Copies some bytes to stand for the file at a path: a level, or a pack or a picture that a scene names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfLoader_AddFile(
    loader: LoaderId,
    path: *const c_char,
    bytes: *const u8,
    size: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for a text that ends in a zero, and a list as long as its count.
        let (path, bytes) = unsafe { (text(path, "the path")?, list(bytes, size, "the bytes")?) };
        loader.with(|loader| {
            *loader = std::mem::take(loader).with_file(path, bytes);
            Ok(())
        })
    })
}

/// As `gfLoadLevel`, but it looks among the added files before it looks on disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfLoader_Load(
    loader: LoaderId,
    path: *const c_char,
    level: Out<LevelId>,
) -> Status {
    // SAFETY: The header asks for a text that ends in a zero.
    give(level, || loader.with(|loader| LevelId::load(loader, unsafe { text(path, "the path") }?)))
}
