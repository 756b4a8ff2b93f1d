//! Changes of materials in a running world.

use crate::harness::{Backend, Suite, classic};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::{Outcome, Stage};
use grainfall::bodies::BodyId;
use grainfall::{
    CellPos, Edit, Gpu, Kind, Material, MaterialId, Materials, MaterialsBuilder, Reaction, Rect,
    ScheduledEdit, Stamp, World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_new_chance_wakes_a_world_at_rest,
        edits_and_snapshots_have_the_materials_of_their_moment,
        new_kinds_and_materials_keep_the_cells_and_a_replay_has_them,
        a_refused_change_leaves_the_world_as_it_was,
        a_scheduled_change_that_is_refused_takes_along_what_counted_on_it,
    );
    cases!(suite.gpu: a_chance_needs_no_wait_and_outlives_a_dropped_step);
}

fn change(materials: MaterialsBuilder) -> Edit {
    Edit::change_materials(materials.build().unwrap())
}

fn eating(chance: f64) -> MaterialsBuilder {
    classic().reaction(Reaction::new(["sand", "wood"], ["sand", "stone"]).with_chance(chance))
}

fn rows(world: &mut World) -> String {
    Outcome(world.wait_snapshot().unwrap().bitmap).rows()
}

fn a_new_chance_wakes_a_world_at_rest(backend: &Backend) {
    let mut world = backend.world(Stage::drawn("s W", eating(0.0)).0);
    world.step(None, 50).and_then(|()| world.wait()).unwrap();
    world.edit(change(eating(0.0).change("sand", |m| m.color = [1; 3]))).unwrap();
    assert!(world.is_settled(), "a colour wakes nothing");
    world.edit(change(eating(1.0))).unwrap();
    world.step(None, 1).unwrap();
    assert_eq!((rows(&mut world).as_str(), world.tick()), ("s #", 51));
}

fn a_chance_needs_no_wait_and_outlives_a_dropped_step(gpu: &Gpu) {
    let mut world = Backend::Gpu(gpu.clone()).world(Stage::drawn("s W", eating(0.0)).0);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    world.step(&mut encoder, 1).unwrap();
    // A wait would fail here, with a step in an open encoder.
    world.edit(change(eating(1.0))).unwrap();
    world.step(&mut encoder, 1).unwrap();
    drop(encoder);
    world.step(None, 1).unwrap();
    assert_eq!((rows(&mut world).as_str(), world.tick()), ("s #", 1));
}

fn edits_and_snapshots_have_the_materials_of_their_moment(backend: &Backend) {
    let hard = |hardness| classic().change("wood", |m| m.hardness = hardness);
    let mut world = backend.world(Stage::drawn("WWW", hard(0)).0);
    world.request_snapshot().and_then(|()| world.step(None, 0)).unwrap();
    for edit in [
        Edit::carve(CellPos::new(0, 0), 5),
        change(hard(9)),
        Edit::carve(CellPos::new(1, 0), 5),
        change(hard(1)),
    ] {
        world.edit(edit).unwrap();
    }
    assert_eq!(rows(&mut world), ".WW");
    assert_eq!(*world.take_snapshot().unwrap().bitmap.materials(), hard(0).build().unwrap());
}

fn new_kinds_and_materials_keep_the_cells_and_a_replay_has_them(backend: &Backend) {
    let start =
        Stage::plain(40, 40).paint('W', 10, 5, 8, 8).later('s', Rect::new(30, 0, 1, 1), 0..60).0;
    let mut world = backend.world(start.clone());
    world.set_recording(true);
    world.step(None, 20).and_then(|()| world.wait()).unwrap();
    world.take_dirty_chunks();
    let many = (0..12).map(|i| Material::new(format!("m{i}"), Kind::Static, [i; 3]));
    let many = many.fold(classic(), |all, one| all.material(one));
    world.edit(change(many.change("wood", |m| m.kind = Kind::Sand))).unwrap();
    world.edit(Edit::paint(CellPos::new(0, 0), MaterialId::new(19))).unwrap();
    assert_eq!((world.tick(), world.take_dirty_chunks().len()), (20, 1));
    world.step(None, 80).unwrap();
    let end = world.wait_snapshot().unwrap().bitmap;
    assert_eq!(Vec::from_iter(end.totals().iter().map(|one| one.cells)), [64, 60, 1]);
    assert_eq!(end.material((14, 39)), MaterialId::WOOD);

    let mut replay = start.clone();
    replay.edits.splice(..0, world.take_recorded_edits());
    assert_same_cells(&end, &Stage(replay).run_on(backend, 100).0, "the replay");
    world.restore(start).unwrap();
    assert_eq!(*world.materials(), Materials::classic());
}

fn a_refused_change_leaves_the_world_as_it_was(backend: &Backend) {
    let cells = Stamp::from_fn(4, 4, |_| MaterialId::WOOD).unwrap();
    let stage = Stage::plain(40, 40)
        .edit(Edit::add_body(BodyId::new(0), cells, CellPos::new(5, 5)))
        .during(
            Edit::paint(CellPos::new(20, 0), MaterialId::SAND).with_velocity([1.0, 0.0]),
            30..31,
        );
    let mut world = backend.world(stage.0.clone());
    world.set_recording(true);
    world.step(None, 10).unwrap();
    let turned = |name, kind| change(classic().change(name, |m| m.kind = kind));
    for (refused, word) in [
        (world.edit(turned("wood", Kind::Water)).map(drop), "wood"),
        (world.edit(turned("sand", Kind::Static)).map(drop), "velocity"),
        (world.schedule(ScheduledEdit::new(turned("sand", Kind::Static), 20..21)), "velocity"),
        (world.schedule(ScheduledEdit::new(turned("gas", Kind::Oil), 20..22)), "ticks"),
    ] {
        assert!(
            refused.as_ref().is_err_and(|error| error.to_string().contains(word)),
            "{refused:?}"
        );
    }
    world.step(None, 40).unwrap();
    assert_eq!((world.take_recorded_edits(), world.materials()), (vec![], &Materials::classic()));
    assert_same_cells(&stage.run(50).0, &world.wait_snapshot().unwrap().bitmap, "after refusals");
}

fn a_scheduled_change_that_is_refused_takes_along_what_counted_on_it(backend: &Backend) {
    let cells = Stamp::from_fn(1, 1, |_| MaterialId::WOOD).unwrap();
    let melted = classic().material(Material::new("new", Kind::Static, [1; 3]));
    let stage = Stage::plain(4, 1)
        .edit(Edit::add_body(BodyId::new(0), cells, CellPos::new(0, 0)))
        .during(change(melted.change("wood", |m| m.kind = Kind::Water)), 2..3)
        .during(Edit::paint(CellPos::new(1, 0), MaterialId::new(8)), 2..5)
        .later('#', Rect::new(2, 0, 1, 1), 2..3)
        .later('#', Rect::new(3, 0, 1, 1), 4..5);
    let mut world = backend.world(stage.0);
    assert!(world.step(None, 9).is_err_and(|error| error.to_string().contains("wood")));
    world.step(None, 7).unwrap();
    assert_eq!((rows(&mut world).as_str(), world.tick()), ("W.##", 9));
}
