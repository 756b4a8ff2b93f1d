//! The bodies' share of a GPU world.

use super::constants::{Placed, wgsl_constants};
use super::gpu_atlas::TALLY_WORDS;
use crate::base::limits::MAX_BODIES;
use crate::engine::feature::Feature;
use crate::engine::gpu::sizes::{ATLAS_CELLS, PAGES, Sizes, owner_bytes, words_of};
use crate::engine::needs::Needs;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::{List, Step};
use crate::engine::pass::{Buffer, Kernel, kernel};

pub const BODIES: Feature = Feature { constants: wgsl_constants, buffers, kernels };

fn kernels(needs: Needs) -> Vec<&'static Kernel> {
    let all =
        [&POST, &FORFEIT, &SPLIT, &SWEEP, &EVICT, &STAMP, &SHOVE, &HARVEST_EDITS, &NOTICE, &WEIGH];
    all.into_iter().filter(|_| needs.bodies).collect()
}

fn buffers(sizes: &Sizes, needs: Needs) -> Vec<(Buffer, u32)> {
    if !needs.bodies {
        return Vec::new();
    }
    vec![
        // The shaders `constants`, `atlas`, `owners` and `tallies` describe these.
        (Buffer::Bodies, MAX_BODIES as u32 * words_of::<Placed>()),
        (Buffer::Atlas, PAGES + ATLAS_CELLS * needs.words.count()),
        (Buffer::Owners, (owner_bytes(sizes.layout) / 4) as u32),
        (Buffer::Tallies, MAX_BODIES as u32 * TALLY_WORDS),
    ]
}

pub static POST: Kernel = kernel!("post" in "sim/bodies/gpu_post", Step)
    .reads(&[Edits])
    .writes(&[Bodies, Atlas, Tallies]);
pub static FORFEIT: Kernel =
    kernel!("forfeit" in "sim/bodies/forfeit", Step).reads(&[Edits, Atlas]).writes(&[Flags]);
pub static SPLIT: Kernel =
    kernel!("split" in "sim/bodies/split", Step).reads(&[Edits]).writes(&[Atlas]);
pub static SWEEP: Kernel = kernel!("sweep" in "sim/bodies/sweep", Step)
    .reads(&[Edits, Strips, Bodies, Atlas, Owners])
    .writes(&[Ledger, Marks]);
pub static EVICT: Kernel = kernel!("evict" in "sim/bodies/evict", List(Airborne))
    .reads(&[Marks])
    .writes(&[Flyers, Ledger]);
pub static STAMP: Kernel = kernel!("stamp" in "sim/bodies/stamp", Step)
    .reads(&[Edits, Bodies, Atlas])
    .writes(&[Strips, Payloads, Flags, Owners]);
pub static SHOVE: Kernel = kernel!("shove" in "sim/bodies/shove", List(Airborne))
    .reads(&[Strips, Bodies, Owners])
    .writes(&[Flyers, Flags]);
pub static HARVEST_EDITS: Kernel = kernel!("harvest_edits" in "sim/bodies/gpu_harvest_edits", Step)
    .reads(&[Edits, Strips, Payloads, Bodies])
    .writes(&[Owners, Atlas, Tallies]);
pub static NOTICE: Kernel = kernel!("notice" in "sim/bodies/notice", Step)
    .reads(&[Bodies])
    .writes(&[Flags, Tallies, Loads]);
pub static WEIGH: Kernel = kernel!("weigh" in "sim/bodies/weigh", Step)
    .reads(&[Edits, Strips, Payloads, Bodies, Atlas])
    .writes(&[Tallies, Loads]);
