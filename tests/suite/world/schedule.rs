//! Edits still to come: those that turn out not to fit, and those that meet a change of materials.

use super::frame::record;
use crate::harness::{Backend, Dice, Suite, classic};
use crate::sim::stage::Stage;
use grainfall::bodies::BodyId;
use grainfall::{
    CellPos, Edit, Error, Gpu, Kind, Material, MaterialId, Materials, ScheduledEdit, Stamp, World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_body_that_does_not_fit_is_an_error, a_requested_snapshot_outlasts_a_new_material);
    cases!(suite.gpu: a_game_that_drops_the_refused_step_moves_on);
    cases!(suite.plain: a_pending_change_keeps_scheduling_linear, edits_are_checked_as_a_snapshots_are);
}

fn add_crate(x: i32) -> Edit {
    let cells = Stamp::from_fn(2, 2, |_| MaterialId::WOOD).unwrap();
    Edit::add_body(BodyId::new(0), cells, CellPos::new(x, 0))
}

fn two_crates_with_one_id() -> Stage {
    Stage::plain(16, 16).during(add_crate(0), 1..2).during(add_crate(8), 3..4)
}

fn new_material() -> Edit {
    let materials = classic().material(Material::new("new", Kind::Static, [1; 3]));
    Edit::change_materials(materials.build().unwrap())
}

fn a_body_that_does_not_fit_is_an_error(backend: &Backend) {
    // A change of materials in the same tick takes another path through the step.
    let same = Edit::change_materials(Materials::classic());
    for stage in [two_crates_with_one_id(), two_crates_with_one_id().during(same, 3..4)] {
        let mut world = backend.world(stage.0);
        let Err(Error::EditRefused { tick, cause, .. }) = world.step(None, 9) else {
            panic!("the second crate vanished in silence");
        };
        assert_eq!((tick, *cause, world.tick()), (3, Error::BodyExists(BodyId::new(0)), 9));
        world.step(None, 1).unwrap();
        assert_eq!(world.wait_snapshot().unwrap().bitmap.bodies().count(), 1);
    }
}

fn a_game_that_drops_the_refused_step_moves_on(gpu: &Gpu) {
    let mut world = Backend::Gpu(gpu.clone()).world(two_crates_with_one_id().0);
    assert!(world.step(&mut gpu.device.create_command_encoder(&Default::default()), 9).is_err());
    gpu.queue.submit([record(gpu, &mut world, 9).finish()]);
    assert_eq!((world.wait(), world.tick()), (Ok(()), 9));
}

fn a_requested_snapshot_outlasts_a_new_material(backend: &Backend) {
    for scheduled in [false, true] {
        let mut world = backend.world(Stage::plain(16, 16).0);
        world.request_snapshot().unwrap();
        match scheduled {
            true => world.schedule(ScheduledEdit::new(new_material(), 2..3)).unwrap(),
            false => _ = world.edit(new_material()).unwrap(),
        }
        world.step(None, 5).and_then(|()| world.wait()).unwrap();
        let end = world.take_snapshot().unwrap().bitmap;
        assert_eq!((end.tick(), end.materials()), (5, world.materials()));
    }
}

fn a_pending_change_keeps_scheduling_linear() {
    let [without, with] = [None, Some(new_material())].map(|change| {
        let mut world = Backend::Cpu.world(Stage::plain(16, 16).0);
        let start = cpu_time::ThreadTime::now();
        let dots = std::iter::repeat_n(Edit::paint(CellPos::new(0, 0), MaterialId::SAND), 10_000);
        for (tick, edit) in (1..).zip(change.into_iter().chain(dots)) {
            world.schedule(ScheduledEdit::new(edit, tick..tick + 1)).unwrap();
        }
        start.elapsed()
    });
    assert!(with < 30 * without, "{with:?} against {without:?}");
}

/// `schedule` checks only what a new edit can affect, and a new world checks everything.
fn edits_are_checked_as_a_snapshots_are() {
    let sand_as =
        |kind| Edit::change_materials(classic().change("sand", |m| m.kind = kind).build().unwrap());
    let edits = [
        sand_as(Kind::Static),
        sand_as(Kind::Sand),
        new_material(),
        Edit::paint(CellPos::new(0, 0), MaterialId::new(8)),
        Edit::paint(CellPos::new(0, 0), MaterialId::SAND).with_velocity([1.0, 0.0]),
    ];
    for seed in 0..100 {
        let mut dice = Dice(seed);
        let mut start = Stage::plain(4, 4).0;
        let mut world = Backend::Cpu.world(start.clone());
        for _ in 0..12 {
            let (tick, ticks) = (dice.within(0..6) as u64, *dice.pick(&[1, 1, 1, 3]));
            let edit = ScheduledEdit::new(dice.pick(&edits).clone(), tick..tick + ticks);
            start.edits.push(edit.clone());
            let accepted = world.schedule(edit).is_ok();
            assert_eq!(accepted, World::on_cpu(start.clone()).is_ok(), "seed {seed}");
            start.edits.pop_if(|_| !accepted);
        }
    }
}
