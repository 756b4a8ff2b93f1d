//! Finds the tiles that this tick visits: those within reach of one stirred in the last two ticks.

use super::Cpu;
use crate::rules::Params;
use crate::{Bitmap, Rect};

pub fn mark(cpu: &mut Cpu, bitmap: &mut Bitmap, params: Params) {
    cpu.awake = bitmap.flags.awake(params.reach);
    cpu.hot.clear();
    if params.sleepless != 0 {
        cpu.awake.set_rect(Rect::new(0, 0, cpu.awake.across, cpu.awake.down));
    }
    bitmap.flags.age(params.repeats_partition());
}
