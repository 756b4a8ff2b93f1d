//! Heat's share of a GPU world.

use super::radiate::{GLOW_EASE, GLOW_RANGE};
use crate::EventKind;
use crate::engine::feature::{Feature, constants};
use crate::engine::gpu::sizes::Sizes;
use crate::engine::needs::Needs;
use crate::engine::pass::Buffer;
use crate::layout::TILE;
use crate::rules::thermal::{
    ABSORBS, CLEAR, EASE_SCALE, LIT_AS, RADIANT, RADIATES_FROM, RECOVERY_BITS, TEMPERED, UNSTABLE,
};

pub const HEAT: Feature = Feature { constants: wgsl_constants, buffers, ..Feature::NONE };

/// The words for each block row in `shaders/sim/heat/rows.wgsl`.
const HEAT_ROW_WORDS: u32 = 5;

fn buffers(sizes: &Sizes, needs: Needs) -> Vec<(Buffer, u32)> {
    let layout = sizes.layout;
    let words = layout.tiles() * (1 + TILE * HEAT_ROW_WORDS) + layout.width * layout.height;
    Vec::from_iter(needs.heat().then_some((Buffer::HeatRows, words)))
}

/// The numbers that the shaders share with their twins.
fn wgsl_constants() -> String {
    [
        constants!("u": RADIANT, CLEAR, ABSORBS, TEMPERED, UNSTABLE, LIT_AS, RECOVERY_BITS),
        constants!("u": HEAT_ROW_WORDS, HEATED = EventKind::Heated, COOLED = EventKind::Cooled),
        constants!("i": EASE_SCALE, RADIATES_FROM, GLOW_RANGE, GLOW_EASE),
    ]
    .concat()
}
