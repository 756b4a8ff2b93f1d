//! Bodies on the GPU: their kernels, and what the CPU keeps of them there.

mod change;
mod questions;
mod register;

pub use questions::{PendingAnswer, PendingCells};
pub use register::{ATLAS_CELLS, PAGES, PAGES_ACROSS, Register, TALLY_WORDS, TO_ATLAS, TO_TALLIES};

use crate::passes::Buffer::*;
use crate::passes::Scope::{List, Step};
use crate::passes::{Kernel, kernel};

pub static KERNELS: [&Kernel; 10] =
    [&POST, &FORFEIT, &SPLIT, &SWEEP, &EVICT, &STAMP, &SHOVE, &HARVEST_EDITS, &NOTICE, &WEIGH];

static POST: Kernel =
    kernel!("post" in "gpu/post", Step).reads(&[Edits]).writes(&[Bodies, Atlas, Tallies]);
static FORFEIT: Kernel =
    kernel!("forfeit" in "bitmap/bodies/forfeit", Step).reads(&[Edits, Atlas]).writes(&[Flags]);
static SPLIT: Kernel =
    kernel!("split" in "bitmap/bodies/split", Step).reads(&[Edits]).writes(&[Atlas]);
static SWEEP: Kernel = kernel!("sweep" in "bitmap/bodies/sweep", Step)
    .reads(&[Edits, Strips, Bodies, Atlas, Owners])
    .writes(&[Ledger, Marks]);
static EVICT: Kernel = kernel!("evict" in "bitmap/bodies/evict", List(Airborne))
    .reads(&[Marks])
    .writes(&[Flyers, Ledger]);
static STAMP: Kernel = kernel!("stamp" in "bitmap/bodies/stamp", Step)
    .reads(&[Edits, Bodies, Atlas])
    .writes(&[Strips, Payloads, Flags, Owners]);
static SHOVE: Kernel = kernel!("shove" in "bitmap/bodies/shove", List(Airborne))
    .reads(&[Strips, Bodies, Owners])
    .writes(&[Flyers, Flags]);
pub static HARVEST_EDITS: Kernel = kernel!("harvest_edits" in "gpu/harvest_edits", Step)
    .reads(&[Edits, Strips, Payloads, Bodies])
    .writes(&[Owners, Atlas, Tallies]);
static NOTICE: Kernel = kernel!("notice" in "bitmap/bodies/notice", Step)
    .reads(&[Bodies])
    .writes(&[Flags, Tallies, Loads]);
static WEIGH: Kernel = kernel!("weigh" in "bitmap/bodies/weigh", Step)
    .reads(&[Edits, Strips, Payloads, Bodies, Atlas])
    .writes(&[Tallies, Loads]);
