//! The numbers and the arithmetic of flight.

use super::throw::Cause;
use crate::base::fixed::ONE;
use crate::engine::feature::constants;
use crate::engine::params::Params;

/// The cells that a spent flyer walks in a tick.
pub const STRIDE: u32 = 12;
/// The ticks for which a spent flyer looks for room, before it is held where it is.
pub const PATIENCE: u32 = 255;

/// In the second half of its wait a spent flyer follows walls, but for spells that take it off an island.
#[inline(always)]
pub fn follows_walls(waited: u32) -> bool {
    waited > PATIENCE / 2 && waited / 16 % 4 != 2
}

// Bits of `Flyer::flags`.
/// The flyer has traded places with the cell where it is.
pub const SHOWN: u32 = 1;
/// The flyer has stopped flying, and only seeks a place to land.
pub const SPENT: u32 = 2;
/// A spent flyer walks to the left if this is set, and otherwise to the right.
pub const LEFTWARD: u32 = 4;
/// A blast has just thrown the flyer. The blast holds the cells apart, so no crowd presses on it yet.
pub const BLASTED: u32 = 8;
/// A body is about to carry the flyer by its velocity. This is never set between edits.
pub const SHOVED: u32 = 16;

/// The pressure under 8,192 rows of water at the default gravity. The cap keeps the solve within 32 bits.
pub const MAX_PRESSURE: i32 = 1 << 18;
/// A cell with inertia takes off if it has this many cells of air under it.
pub const DROP: i32 = 8;

/// The rounds of the solve for pressure. They must make an even number of dispatches.
pub const RELAX_ROUNDS: u32 = 16;
/// The rounds in which flyers claim places.
pub const SEAT_ROUNDS: u32 = 2;

/// In one tick in four, at random, nothing unsettles a body of cells. So the grid's rules get a turn
/// at whatever flight cannot move, and no cell takes off and lands for ever.
pub fn is_resting_tick(params: Params) -> bool {
    params.shuffle >> 8 & 3 == 0
}

/// Names are this wide, which leaves two bits of a claim free.
pub const NAME_MASK: u32 = (1 << 30) - 1;

// Unrest keeps cells in flight, and spreads to those at rest around them. It is 0 to 255.
/// The unrest that an edit or a blast gives a cell.
pub const THROWN_UNREST: u32 = 12;
/// The unrest that starts under an overhang, in a face with 8 cells on top of it, and in one with 28.
pub const OVERHANG_UNREST: i32 = 32;
pub const FACE_UNREST: i32 = 48;
pub const CLIFF_UNREST: i32 = 160;
/// Sand loses unrest sooner than liquid, and a cliff must keep some until it has begun to slump.
pub const DRY_CLIFF_UNREST: i32 = 200;
/// The least unrest that lifts a cell at rest.
pub const TAKES_OFF: i32 = 16;
/// The unrest that is lost in crossing a node of liquid, of sand, and of air. Next to none is lost upward, so that
/// no cells at rest are left to roof a crowd.
pub const WET_TOLL: i32 = 5;
pub const DRY_TOLL: i32 = 12;
pub const AIR_TOLL: i32 = 32;
/// What it loses in going down through a node of liquid, so that a waterfall lifts only the top of its lake.
pub const SINKING_TOLL: i32 = 10;
/// The unrest that a flyer loses in each tick. Liquid keeps some through the still moment between two swings.
pub const WET_FADE: i32 = 1;
pub const DRY_FADE: i32 = 4;

/// What unrest loses with each node to the side.
#[inline(always)]
pub fn side_toll(liquid: bool) -> i32 {
    if liquid { WET_TOLL } else { DRY_TOLL }
}

// Sand makes unrest only by impacts, or a slide would keep lifting its own bed. Liquid makes it only by speed,
// or a thin waterfall would lift its whole lake.
/// The greatest change of velocity in a tick that makes no unrest. The solve's own noise stays under it.
pub const GENTLE: i32 = 3 * ONE / 4;
/// Roughly the unrest that is made for each cell a tick. `IMPACT_GAIN` applies to sand's change of velocity beyond
/// `GENTLE`. `FLOW_GAIN` applies to the speed of a liquid under pressure; with less, a tank would land behind its
/// own jet. `FALL_GAIN` applies to the speed of any other liquid.
pub const IMPACT_GAIN: i32 = 20;
pub const FLOW_GAIN: i32 = 28;
pub const FALL_GAIN: i32 = 20;
/// The most unrest that a crowd makes, so that one squirt between two bodies does not lift a whole lake.
pub const MOST_MADE: i32 = 96;

/// The speed below which a cell may land, and above which a liquid makes unrest.
pub const CALM: i32 = ONE / 2;
/// A flyer that is stopped at this speed or more causes a `Landed` event.
pub const HARD_LANDING: i32 = 2 * ONE;
/// In 256ths of a node: the fill from which a node has pressure, and the fill below which a flyer is alone.
pub const DENSE: i32 = 112;
pub const ALONE: i32 = 40;
/// In 64ths: the share of a crowd's velocity that a flyer takes on in a tick, which acts as viscosity;
/// sand's coefficients of friction, in a crowd and on what stops it; and the momentum of the solve.
pub const GRID_SHARE: i32 = 6;
pub const SAND_FRICTION: i32 = 38;
pub const SKID_FRICTION: i32 = 46;
pub const MOMENTUM: i32 = 56;

/// The numbers that the shaders share with their twins.
pub fn wgsl_constants() -> String {
    [
        constants!("u": STRIDE, PATIENCE, SHOWN, SPENT, LEFTWARD, BLASTED, SHOVED, NAME_MASK),
        constants!("u": THROWN_UNREST, SEAT_ROUNDS, CAUSE_EDIT = Cause::Edit),
        constants!("u": CAUSE_EXPLOSION = Cause::Explosion, CAUSE_INERTIA = Cause::Inertia),
        constants!("u": CAUSE_BODY = Cause::Body),
        constants!("i": MAX_PRESSURE, DROP, CALM, HARD_LANDING, DENSE, ALONE, GRID_SHARE),
        constants!("i": SAND_FRICTION, MOMENTUM, DRY_CLIFF_UNREST, SKID_FRICTION, GENTLE),
        constants!("i": IMPACT_GAIN, FLOW_GAIN, FALL_GAIN, MOST_MADE, OVERHANG_UNREST, FACE_UNREST),
        constants!("i": CLIFF_UNREST, TAKES_OFF, WET_TOLL, DRY_TOLL, AIR_TOLL, WET_FADE, DRY_FADE),
        constants!("i": SINKING_TOLL),
    ]
    .concat()
}
