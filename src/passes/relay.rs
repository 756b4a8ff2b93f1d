//! Carries news of a drop to the end of a long shelf within one tick.
//!
//! The flow pass alone would hand it on a strip a tick, waking every tile along a level floor. This
//! wakes only a fluid that lies at the far end.

use super::Cpu;
use crate::Bitmap;
use crate::bitmap::lookouts::{LEFT_BITS, View};
use crate::layout::STRIP;
use crate::rules::{Params, Word};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// For each row with news to carry, the first and last lookout that has some. They are few, so
/// threads seldom meet at the lock.
#[derive(Default)]
pub struct Calls(Mutex<BTreeMap<i32, [i32; 2]>>);

impl Calls {
    pub fn call(&self, x: i32, y: i32) {
        let mut rows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let [first, last] = rows.entry(y).or_insert([x, x]);
        (*first, *last) = (x.min(*first), x.max(*last));
    }
}

pub fn relay(cpu: &mut Cpu, bitmap: &mut Bitmap, _: Params) {
    let calls = std::mem::take(&mut cpu.calls);
    for (y, [first, last]) in calls.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
        carry(bitmap, y, [first, last], true);
        carry(bitmap, y, [last, first], false);
    }
}

/// Updates the bits that look the other way, from the first call until the news runs out.
fn carry(bitmap: &mut Bitmap, y: i32, [mut x, last_call]: [i32; 2], rightward: bool) {
    let (layout, index) = (bitmap.layout(), bitmap.planes.index);
    let Bitmap { planes, rules, flags, .. } = bitmap;
    let (step, bits, strip) = match rightward {
        true => (STRIP as i32, LEFT_BITS, 0xffff),
        false => (-(STRIP as i32), !LEFT_BITS, 0xffff_0000),
    };
    let (mut seen, mut news) = (planes.lookouts[index.lookout(x, y)], 0);
    while layout.inside(x.min(x + step), y) & 1 != 0 && (news != 0 || (last_call - x) * step >= 0) {
        let block = x + step - STRIP as i32;
        let [up, here, down] =
            [y - 1, y, y + 1].map(|y| rules.traits(&planes.ids(block, y), layout.inside(block, y)));
        let view = View::of(rules, &up, &here, &down);
        if news & !view.clear != 0 && here.fluid & strip != 0 {
            flags.stir(x.min(x + step), y);
        }
        x += step;
        let lookout = &mut planes.lookouts[index.lookout(x, y)];
        seen = bits.pick(view.drops | (view.clear & seen), *lookout);
        news = (news & view.clear) | (seen ^ std::mem::replace(lookout, seen));
    }
}
