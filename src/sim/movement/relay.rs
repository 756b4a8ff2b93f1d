//! Carries news of a drop to the end of a long shelf within one tick.
//!
//! The flow pass alone would hand it on a strip a tick, waking every tile along a level floor. This
//! wakes only a fluid that lies at the far end.

use crate::engine::blocks::BlockRunner;
use crate::engine::params::Params;
use crate::layout::STRIP;
use crate::rules::word::Word;
use crate::storage::Storage;
use crate::storage::lookouts::{LEFT_BITS, View};
use std::sync::PoisonError;

pub fn relay(runner: &mut BlockRunner, storage: &mut Storage, _: Params) {
    let calls = std::mem::take(&mut runner.calls);
    for (y, [first, last]) in calls.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
        carry(storage, y, [first, last], true);
        carry(storage, y, [last, first], false);
    }
}

/// Updates the bits that look the other way, from the first call until the news runs out.
fn carry(storage: &mut Storage, y: i32, [mut x, last_call]: [i32; 2], rightward: bool) {
    let (layout, index) = (storage.layout(), storage.planes.index);
    let Storage { planes, rules, flags, .. } = storage;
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
