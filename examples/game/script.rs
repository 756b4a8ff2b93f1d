//! What the player does in a scripted run.

use crate::play::Input;
use crate::play::Weapon::{self, Firebomb, Grenade};
use std::ops::Range;

/// The tick, the weapon and the cell aimed at.
const THROWS: [(u32, Weapon, [f32; 2]); 7] = [
    (70, Grenade, [290.0, 104.0]),
    (300, Firebomb, [180.0, 128.0]),
    (360, Grenade, [480.0, 130.0]),
    (620, Grenade, [345.0, 170.0]),
    (700, Grenade, [335.0, 200.0]),
    (790, Grenade, [340.0, 215.0]),
    (870, Grenade, [335.0, 215.0]),
];
const WALKS_RIGHT: [Range<u32>; 2] = [20..235, 420..540];
const JUMPS: [Range<u32>; 4] = [116..120, 420..424, 470..474, 540..600];

pub fn input(tick: u32) -> Input {
    let next = THROWS.iter().find(|throw| throw.0 >= tick);
    let &(due, weapon, aim) = next.unwrap_or(&THROWS[THROWS.len() - 1]);
    let during = |spans: &[Range<u32>]| spans.iter().any(|span| span.contains(&tick));
    Input {
        left: false,
        right: during(&WALKS_RIGHT),
        up: during(&JUMPS),
        aim: aim.into(),
        throw: (due == tick).then_some(weapon),
    }
}
