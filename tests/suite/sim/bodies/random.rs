//! Random worlds through which random bodies move.

use super::pose;
use crate::harness::Dice;
use crate::sim::flight;
use crate::sim::random::Options;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{Bitmap, Edit, Grid, MaterialId, ScheduledEdit, Snapshot, Stamp};

/// Solid, hollow or full of holes, and of one material or two.
fn cells(dice: &mut Dice, bitmap: &Bitmap) -> Stamp {
    let statics = Vec::from_iter(bitmap.materials().statics().iter());
    let (pair, form) = ([*dice.pick(&statics), *dice.pick(&statics)], dice.within(0..4));
    let [width, height] = [0; 2].map(|_| *dice.pick(&[1, 2, 9, 16, 16, 33, 70]));
    let material = |at: grainfall::CellPos| match form {
        0 if (2..width - 2).contains(&at.x) && at.y < height - 2 => MaterialId::AIR,
        1 if dice.one_in(3) => MaterialId::AIR,
        _ => pair[(at.x / 5 % 2) as usize],
    };
    Stamp::from_fn(width as u32, height as u32, material).unwrap()
}

fn somewhere(dice: &mut Dice, grid: Grid) -> Pose {
    let [x, y] = [grid.width(), grid.height()].map(|side| dice.within(-80..8 * side as i32 + 40));
    let angle = if dice.one_in(3) { 0.0 } else { dice.within(0..628) as f32 / 100.0 };
    pose(f64::from(x) / 8.0, f64::from(y) / 8.0, angle)
}

struct Path {
    body: BodyId,
    pose: Pose,
    /// Along x, along y, and round.
    speeds: [f64; 3],
}

impl Path {
    /// It wanders, rests and jumps.
    fn advance(&mut self, dice: &mut Dice, grid: Grid) -> Option<(BodyId, Pose)> {
        if dice.one_in(12) {
            let most = *dice.pick(&[0.0, 0.0, 0.3, 0.3, 2.0, 11.0]);
            self.speeds = [most, most, most / 40.0]
                .map(|most| most * f64::from(dice.within(-99..100)) / 99.0);
        }
        let ([x, y], [right, down, round]) = (self.pose.position(), self.speeds);
        let lost = !(-40.0..f64::from(grid.width() + 40)).contains(&x)
            || !(-40.0..f64::from(grid.height() + 40)).contains(&y);
        self.pose = match lost {
            true => somewhere(dice, grid),
            false => pose(x + right, y + down, self.pose.angle() + round as f32),
        };
        (self.speeds != [0.0; 3]).then_some((self.body, self.pose))
    }
}

/// Adds some bodies and waders, and schedules their moves. Returns their ids.
pub fn add_moving_bodies(dice: &mut Dice, start: &mut Snapshot, ticks: i32) -> Vec<BodyId> {
    let (grid, mut paths) = (start.bitmap.grid(), Vec::new());
    for index in 0..dice.within(1..7) as u16 {
        let (body, pose) = (BodyId::new(index * index * 70), somewhere(dice, grid));
        let edit = match dice.one_in(6) {
            true => {
                Edit::add_wader(body, dice.within(1..20) as u32, dice.within(1..40) as u32, pose)
            }
            false => Edit::add_body(body, cells(dice, &start.bitmap), pose),
        };
        start.bitmap.apply(&edit).unwrap();
        paths.push(Path { body, pose, speeds: [0.4, 0.7, 0.01] });
    }
    for tick in 0..ticks as u64 {
        let poses = Vec::from_iter(paths.iter_mut().filter_map(|path| path.advance(dice, grid)));
        // In two edits, so that one that is refused does not stop them all.
        for poses in poses.chunks(3) {
            start
                .edits
                .push(ScheduledEdit::new(Edit::move_bodies(poses.iter().copied()), tick..tick + 1));
        }
    }
    paths.iter().map(|path| path.body).collect()
}

/// Drops the edits that a step would refuse, such as a move of a body that is gone by then.
pub fn without_refusals(mut start: Snapshot) -> Snapshot {
    let mut scratch = start.bitmap.clone();
    let mut order = Vec::from_iter(0..start.edits.len());
    order.sort_by_key(|&at| start.edits[at].ticks.start);
    order.retain(|&at| scratch.apply(&start.edits[at].edit).is_err());
    order.sort_unstable();
    order.into_iter().rev().for_each(|at| _ = start.edits.remove(at));
    start
}

/// Bodies also come, go and split.
pub fn world(dice: &mut Dice, options: Options, ticks: i32) -> Snapshot {
    let mut start = flight::random::world(dice, options, ticks);
    let ticks = ticks.clamp(30, 150);
    let mut ids = add_moving_bodies(dice, &mut start, ticks);
    ids.extend([1, 2, 4095].map(BodyId::new));
    for _ in 0..10 {
        let (body, at) = (*dice.pick(&ids), dice.within(ticks / 3..ticks) as u64);
        let edit = match dice.within(0..8) {
            0 => Edit::remove_body(body),
            1 => Edit::fix_body(body),
            2..5 => Edit::add_body(
                body,
                cells(dice, &start.bitmap),
                somewhere(dice, start.bitmap.grid()),
            ),
            _ => {
                let mask =
                    Stamp::from_fn(7, 5, |at| MaterialId::new((at.x > at.y).into())).unwrap();
                let corner = (dice.within(0..4), dice.within(0..4));
                Edit::split_body(body, corner, mask, dice.one_in(2).then(|| *dice.pick(&ids)))
            }
        };
        start.edits.push(ScheduledEdit::new(edit, at..at + 1));
    }
    without_refusals(start)
}
