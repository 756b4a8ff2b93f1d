//! Writes back to the bodies what this tick has done to their cells.

use super::Cpu;
use crate::Bitmap;
use crate::rules::Params;

pub fn harvest(cpu: &mut Cpu, bitmap: &mut Bitmap, _: Params) {
    bitmap.harvest(cpu.awake.iter());
}
