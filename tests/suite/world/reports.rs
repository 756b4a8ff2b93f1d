//! What reported edits say that they removed.

use super::frame::{hill, pair, record};
use crate::harness::{Backend, Suite};
use crate::sim::stage::Stage;
use grainfall::{Edit, Gpu, Mass, MaterialId as Id, Rect, Removal, ScheduledEdit};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_scheduled_edit_reports_each_of_its_ticks, mass_that_is_taken_is_reported);
    cases!(suite.gpu: scheduled_reports_agree_across_backends_and_a_dropped_encoder);
    cases!(suite.plain: reports_that_nobody_takes_are_summed);
}

fn amounts(report: &Removal) -> Vec<(Id, u64, f64)> {
    report.amounts.iter().map(|amount| (amount.material, amount.cells, amount.mass)).collect()
}

fn a_scheduled_edit_reports_each_of_its_ticks(backend: &Backend) {
    let dig =
        |x, ticks| ScheduledEdit::new(Edit::carve(Rect::new(x, 120, 3, 2), 0).reported(), ticks);
    let mut start = hill().later('s', Rect::new(0, 0, 1, 1), 0..9).0;
    start.edits.push(dig(10, 3..5));
    let mut world = backend.world(start.clone());
    world.schedule(dig(20, 0..4)).unwrap();
    let ids: Vec<_> = world.scheduled().map(|(id, _)| id).collect();
    let [_, saved, scheduled] = ids[..] else { panic!("{ids:?}") };
    let now = world.edit(dig(21, 0..0).edit).unwrap();
    assert!(saved < scheduled && scheduled < now);
    world.step(None, 6).unwrap();
    world.wait().unwrap();
    let found: Vec<_> =
        world.take_removals().iter().map(|r| (r.edit, r.tick, amounts(r))).collect();
    let stone = |cells| vec![(Id::STONE, cells, cells as f64)];
    let expected = [
        (now, 0, stone(6)),
        (scheduled, 0, stone(2)),
        (scheduled, 1, vec![]),
        (scheduled, 2, vec![]),
        (saved, 3, stone(6)),
        (scheduled, 3, vec![]),
        (saved, 4, vec![]),
    ];
    assert_eq!(found, expected);
    assert_eq!(world.scheduled().count(), 1);

    world.restore(start).unwrap();
    assert!(world.scheduled().all(|(id, _)| id > now), "no id is used twice");
}

fn scheduled_reports_agree_across_backends_and_a_dropped_encoder(gpu: &Gpu) {
    let [mut cpu, mut world] = pair(gpu, &hill());
    let drain = Edit::carve(Rect::new(0, 40, 200, 2), 0).fill(0.3, 1).reported();
    for world in [&mut cpu, &mut world] {
        world.schedule(ScheduledEdit::new(drain.clone(), 2..300)).unwrap();
    }
    drop(record(gpu, &mut world, 30));
    let [expected, found] = [cpu, world].map(|mut world| {
        world.step(None, 200).unwrap();
        world.wait().unwrap();
        world.take_removals()
    });
    assert!(expected.len() == 198 && expected.iter().any(|report| report.amounts.len() == 2));
    assert_eq!(found, expected);
}

fn mass_that_is_taken_is_reported(backend: &Backend) {
    let (pool, mass) = (Rect::new(30, 0, 4, 2), |mass| Mass::new(mass).unwrap());
    let stage = Stage::new(200, 130, crate::sim::pools::tracked()).paint('w', 30, 0, 4, 2);
    let thin = stage.clone().edit(Edit::set_mass(pool, mass(0.25), Id::WATER));
    let water = |cells, mass| vec![(Id::WATER, cells, mass)];
    let edits = [
        (Edit::set_mass(pool, mass(0.75), Id::WATER), water(0, 2.0)),
        (Edit::paint_with_mass(pool, Id::WATER, mass(0.5)), water(0, 2.0)),
        (Edit::stamp((30, 0), thin.0.bitmap.copy(pool).unwrap()), water(0, 2.0)),
        (Edit::set_mass(pool, mass(0.5), Id::WATER), vec![]),
        (Edit::set_mass(pool, Mass::ZERO, Id::WATER), water(8, 4.0)),
    ];
    let mut world = backend.world(stage.0);
    for (edit, expected) in edits {
        world.edit(edit.clone().reported()).unwrap();
        world.wait().unwrap();
        assert_eq!(amounts(&world.take_removals()[0]), expected, "{edit:?}");
    }
}

fn reports_that_nobody_takes_are_summed() {
    let spot = Rect::new(0, 0, 1, 1);
    let mut world = Backend::Cpu.world(Stage::plain(1, 1).later('#', spot, 0..u64::MAX).0);
    world.schedule(ScheduledEdit::new(Edit::carve(spot, 0).reported(), 0..u64::MAX)).unwrap();
    world.step(None, 70_000).unwrap();
    let reports = world.take_removals();
    let cells: u64 = reports.iter().map(|report| report.amounts[0].cells).sum();
    assert_eq!((reports.len(), cells), (65_536, 70_000));
}
