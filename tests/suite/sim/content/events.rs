//! What a world tells of the things that happen in it.

use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::Stage;
use grainfall::limits::{MAX_EVENTS, MAX_WATCHED_REGIONS};
use grainfall::{
    CellPos, Edges, Edit, EventKind, Gpu, Kind, Material, MaterialId, Reaction, Rect, WorldOptions,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: each_kind_says_how_much_where_and_when, a_crowded_step_keeps_the_worlds_own);
    cases!(suite.gpu: they_add_at_most_4_kb_to_a_step_and_nothing_at_rest, a_dropped_step_tells_of_nothing);
}

fn listening(regions: &[Rect]) -> WorldOptions {
    WorldOptions::default().with_events(true).with_watched(regions)
}

fn each_kind_says_how_much_where_and_when(backend: &Backend) {
    let materials = classic()
        .change("sand", |m| (m.settles_to, m.settle_after_ticks) = (Some("stone".into()), Some(5)))
        .reaction(Reaction::new(["oil", "gas"], ["air", "air"]));
    let mut stage = Stage::new(128, 40, materials)
        .paint('#', 0, 39, 100, 1)
        .paint('#', 99, 36, 1, 3)
        .paint('s', 3, 38, 1, 1)
        .paint('W', 20, 10, 2, 1)
        .later('f', Rect::new(19, 10, 1, 1), 10..11)
        .later('g', Rect::new(40, 0, 1, 1), 3..4)
        .later('o', Rect::new(41, 0, 1, 1), 3..4)
        .later('w', Rect::new(120, 39, 3, 1), 7..8)
        .edit(Edit::paint(CellPos::new(70, 30), MaterialId::WATER).with_velocity([0.0, 6.0]));
    stage.0.bitmap = stage.0.bitmap.with_open_edges(Edges::BOTTOM);
    let mut world =
        backend.world_with(stage.0, listening(&[Rect::new(0, 0, 1, 1), Rect::new(121, 0, 50, 50)]));
    world.step(None, 30).and_then(|()| world.wait()).unwrap();
    let events = world.take_events();
    let got = Vec::from_iter(events.iter().map(|e| (e.region, e.kind, e.material, e.mass, e.area)));
    let expected = [
        (None, EventKind::Reacted, MaterialId::OIL, 1.0, Rect::new(41, 0, 1, 1)),
        (None, EventKind::Reacted, MaterialId::GAS, 1.0, Rect::new(40, 0, 1, 1)),
        (None, EventKind::Burnt, MaterialId::WOOD, 2.0, Rect::new(20, 10, 2, 1)),
        (None, EventKind::Settled, MaterialId::SAND, 1.0, Rect::new(3, 38, 1, 1)),
        (None, EventKind::Landed, MaterialId::WATER, 1.0, Rect::new(70, 38, 1, 1)),
        (None, EventKind::Left, MaterialId::WATER, 3.0, Rect::new(120, 39, 3, 1)),
        (Some(1), EventKind::Left, MaterialId::WATER, 2.0, Rect::new(121, 39, 2, 1)),
    ];
    assert_eq!(got, expected);
    assert_eq!([0, 3, 4, 6].map(|at| events[at].tick), [3, 4, 1, 7]);
    assert_eq!(world.take_events(), []);
}

/// Twenty kinds of sand that leave at once, under every region.
fn crowded() -> (Stage, WorldOptions) {
    let sand = |i| Material::new(format!("m{i}"), Kind::Sand, [i; 3]);
    let mut stage = Stage::new(40, 4, (0..20).map(sand).fold(classic(), |all, m| all.material(m)));
    stage.0.bitmap = stage.0.bitmap.with_open_edges(Edges::BOTTOM);
    (0..20).for_each(|i| stage.0.bitmap.set((i.into(), 3), MaterialId::new(8 + i)).unwrap());
    (stage, listening(&[Rect::new(0, 0, 40, 4); MAX_WATCHED_REGIONS]))
}

fn a_crowded_step_keeps_the_worlds_own(backend: &Backend) {
    let (stage, options) = crowded();
    let mut world = backend.world_with(stage.0, options);
    (0..2).for_each(|_| world.step(None, 1).and_then(|()| world.wait()).unwrap());
    let regions = Vec::from_iter(world.take_events().iter().map(|event| event.region));
    assert_eq!(regions, Vec::from_iter((0..MAX_EVENTS).map(|at| (at / 20).checked_sub(1))));
}

fn they_add_at_most_4_kb_to_a_step_and_nothing_at_rest(gpu: &Gpu) {
    let [without, with] = [false, true].map(|events| {
        let (stage, options) = crowded();
        let mut world = Backend::Gpu(gpu.clone()).world_with(stage.0, options.with_events(events));
        [1, 20, 20].map(|ticks| {
            let before = world.stats().readback_bytes;
            world.step(None, ticks).and_then(|()| world.wait()).unwrap();
            world.stats().readback_bytes - before
        })
    });
    assert!(
        (1..=4096).contains(&(with[0] - without[0])) && with[2] == 0,
        "{with:?} and {without:?}"
    );
}

fn a_dropped_step_tells_of_nothing(gpu: &Gpu) {
    let (stage, options) = crowded();
    let mut world = Backend::Gpu(gpu.clone()).world_with(stage.0, options.with_watched(&[]));
    world.step(&mut gpu.device.create_command_encoder(&Default::default()), 5).unwrap();
    world.wait().unwrap();
    assert_eq!(world.take_events(), []);
    world.step(None, 5).and_then(|()| world.wait()).unwrap();
    assert_eq!(world.take_events().iter().map(|event| event.mass).sum::<f64>(), 20.0);
}
