//! Finds the tiles that this tick visits: those within reach of one stirred in the last two ticks.

use super::Cpu;
use crate::Bitmap;
use crate::rules::Params;

pub fn mark(cpu: &mut Cpu, bitmap: &mut Bitmap, params: Params) {
    cpu.awake = bitmap.flags.awake(params.reach);
    cpu.hot.clear();
    if params.sleepless != 0 {
        cpu.awake.set_all();
    }
    bitmap.flags.age(params.repeats_partition());
}
