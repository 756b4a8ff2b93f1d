//! What can go wrong while building and running a world.

use super::ids::BodyId;
use crate::{CellPos, MaterialId};

/// A result whose error is grainfall's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. Bad input leaves the world unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number lies outside its range.
    #[error("{what} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    OutOfRange {
        /// The name of the number, which is its scene key where it has one.
        what: &'static str,
        /// The number given.
        value: String,
        /// The range, in words.
        allowed: String,
    },
    /// A cell was written outside the world.
    #[error("cell ({}, {}) is outside the {width}×{height} world", cell.x, cell.y)]
    #[non_exhaustive]
    OutsideWorld {
        /// The cell.
        cell: CellPos,
        /// The world's width.
        width: u32,
        /// The world's height.
        height: u32,
    },
    /// An id that the world's registry does not hold.
    #[error("material id {} is not registered", .0.index())]
    UnregisteredId(MaterialId),
    /// A material's definition is wrong.
    #[error("material \"{}\": {problem}", brief(name))]
    #[non_exhaustive]
    Material {
        /// The material's name.
        name: String,
        /// The field at fault, which is also its scene key.
        key: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// A reaction's definition is wrong.
    #[error("reaction between \"{}\" and \"{}\": {problem}", brief(&between[0]), brief(&between[1]))]
    #[non_exhaustive]
    Reaction {
        /// How many reactions were added before this one.
        index: usize,
        /// The names of its two materials.
        between: [String; 2],
        /// The field at fault, which is also its scene key.
        key: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The world needs a larger buffer than the device allows. A game that opens its own device
    /// can ask for the adapter's `max_storage_buffer_binding_size` and `max_buffer_size`.
    #[error(
        "a {width}×{height} world needs a storage buffer of {needed} bytes, but the device's \
         limits allow {limit}; shrink the world or use the CPU backend"
    )]
    #[non_exhaustive]
    TooLargeForDevice {
        /// The world's width.
        width: u32,
        /// The world's height.
        height: u32,
        /// Bytes needed in one binding.
        needed: u64,
        /// Bytes that the device allows in one binding.
        limit: u64,
    },
    /// A snapshot cannot be restored into this world.
    #[error("a snapshot with another size or other materials needs a new world")]
    SnapshotMismatch,
    /// There is no GPU adapter, not even a software one.
    #[error("no GPU adapter was found")]
    NoAdapter,
    /// The device or the backend cannot do what was asked.
    #[error("{0}")]
    Unsupported(String),
    /// The device was lost or ran out of memory. The mirror keeps its last contents.
    #[error("the GPU failed ({0}); resume from a snapshot on a new device or on the CPU")]
    DeviceLost(String),
    /// A step's encoder was dropped or held back, and a later step was submitted.
    #[error("steps were not submitted in the order recorded; restore the world from a snapshot")]
    StepsOutOfOrder,
    /// wgpu ran nothing of a submit that held a step, and a later step has run without it.
    #[error(
        "wgpu rejected a submit that held grainfall's work, because some command in it was invalid; \
         the device's error handler was told which. Restore the world from a snapshot"
    )]
    SubmitRejected,
    /// A call that waits was made while a step's encoder was still open.
    #[error("a step is recorded but not submitted; submit or drop its encoder before waiting")]
    StepNotSubmitted,
    /// The world has no body with this id.
    #[error("there is no body {}", .0.to_bits())]
    NoSuchBody(BodyId),
    /// A body was added with the id of one that is there.
    #[error("there is a body {} already", .0.to_bits())]
    BodyExists(BodyId),
    /// A scheduled edit did not suit the bodies or the window when its tick came. The step has run
    /// to its end without that edit, and the world can carry on.
    #[error("an edit for tick {tick} was left out: {cause}")]
    #[non_exhaustive]
    EditRefused {
        /// The tick that the edit was to come just before.
        tick: u64,
        /// The error that [`World::edit`](crate::World::edit) would have returned.
        cause: Box<Error>,
    },
    /// Some bytes are not an edit that this release can read.
    #[error("the edit cannot be read: {0}")]
    UnreadableEdit(String),
    /// Some bytes are not a [character](crate::characters::Character).
    #[error("the character cannot be read: {0}")]
    UnreadableCharacter(String),
    /// What a [`Tracker`](crate::bodies::Tracker) with a fixed delay needs has not come back yet. In a
    /// browser, nor have the cells that an edit needs if it takes [other shaders](crate::Edit::change_materials).
    #[error("the GPU has yet to send back what this needs; wait for the world, and try again")]
    Behind,
}

impl Error {
    pub(crate) fn out_of_range(
        what: &'static str,
        value: impl ToString,
        allowed: impl ToString,
    ) -> Self {
        Self::OutOfRange { what, value: value.to_string(), allowed: allowed.to_string() }
    }
}

/// Refuses a `value` outside `range`.
pub(crate) fn check_range<T: PartialOrd + std::fmt::Display>(
    what: &'static str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::out_of_range(what, value, within(&range)))
}

/// A range in words.
pub(crate) fn within<T: std::fmt::Display>(range: &std::ops::RangeInclusive<T>) -> String {
    format!("from {} to {}", range.start(), range.end())
}

/// Text from a user, cut short if it would swamp a message.
pub(crate) fn brief(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
