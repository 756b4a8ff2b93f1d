//! What the edge of a window does to the cells at it, and to those beyond.

use super::{FAR, Game, cups, drawn, lively, masses, window};
use crate::harness::{Backend, Suite};
use crate::sim::random::assert_same_cells;
use grainfall::endless::MemoryStore;
use grainfall::{Edit, EventKind, Mass, Material, MaterialId, Rect, Shape};
use std::sync::mpsc::channel;

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_resting_world_that_is_left_and_revisited_is_unchanged,
        a_lake_that_is_cut_neither_drains_nor_grows,
        what_is_outside_stands_still_and_keeps_all_that_it_carries,
        ground_that_has_not_arrived_is_a_wall_and_no_frame_waits_for_it,
        events_and_watched_regions_go_by_the_plane,
    );
}

fn a_resting_world_that_is_left_and_revisited_is_unchanged(backend: &Backend) {
    let home = Rect::new(FAR.x, FAR.y, 256, 192);
    let walled = move |region: &mut grainfall::Bitmap| match home
        .intersection(region.grid().bounds())
        .is_empty()
    {
        true => drawn(vec![Edit::paint(region.grid().bounds(), MaterialId::STONE)])(region),
        false => cups(region),
    };
    let mut game = Game::open(backend, MemoryStore::new(), walled, &window(home, lively()));
    game.run_to_rest();
    let before = game.cells();
    assert!(before.bodies().count() > 1);
    // In steps that cut through everything, and then in one jump.
    for (x, y) in
        [(1, 0), (2, 1), (3, 2), (4, 0), (2, -1), (-1, -2), (-9_000_000, 9_000_000), (0, 0)]
    {
        game.go((home.x + 128 + 64 * x, home.y + 96 + 64 * y));
        game.run(40);
    }
    game.run_to_rest();
    let after = game.cells();
    assert_eq!(before.hash(), after.hash());
    assert!(home.cells().all(|at| before.cell(at) == after.cell(at)));
}

fn a_lake_that_is_cut_neither_drains_nor_grows(backend: &Backend) {
    let lake = Rect::new(-500, 70, 1000, 300);
    let edits = vec![
        Edit::paint(Rect::new(-600, 0, 1200, 400), MaterialId::STONE),
        Edit::carve(Rect::new(-500, 0, 1000, 370), 255),
        Edit::paint(lake, MaterialId::WATER),
    ];
    let mut game = Game::open(
        backend,
        MemoryStore::new(),
        drawn(edits),
        &window(Rect::new(0, 0, 128, 128), lively()),
    );
    for center in [(64, 64), (128, 64), (128, 192), (-448, 320), (-448, 64), (64, 64)] {
        game.go(center);
        game.run(60);
        let cells = game.cells();
        let part = lake.intersection(cells.grid().bounds());
        let water = cells.amounts(part, MaterialId::WATER)[0];
        assert_eq!(
            (water.mass, cells.count(cells.grid().bounds(), MaterialId::WATER)),
            (f64::from(part.width * part.height), water.cells)
        );
        assert!(cells.is_at_rest());
    }
}

fn what_is_outside_stands_still_and_keeps_all_that_it_carries(backend: &Backend) {
    let materials =
        lively().to_builder().change("fire", |fire: &mut Material| fire.burn_duration = Some(50));
    let first = window(Rect::new(-128, -128, 128, 128), materials.build().unwrap());
    let mut game = Game::open(backend, MemoryStore::new(), drawn(Vec::new()), &first);
    let film = Edit::paint_with_mass(
        Rect::new(-100, -9, 30, 5),
        MaterialId::WATER,
        Mass::new(0.3).unwrap(),
    );
    let spray =
        Edit::paint(Shape::circle((-90, -70), 6), MaterialId::SAND).with_velocity([2.0, -1.0]);
    for edit in [
        film.with_color([1, 2, 3]),
        spray.with_color([4, 5, 6]),
        Edit::paint(Rect::new(-30, -40, 4, 4), MaterialId::FIRE),
    ] {
        game.world.edit(edit).unwrap();
    }
    game.run(7);
    let before = game.cells();
    assert!(before.flying_cells().len() > 100 && before.cell((-30, -40)).timer == 7);

    game.go((5000, 0));
    game.run(100);
    assert_eq!(masses(&game.cells()), []);
    game.go((-64, -64));
    let after = game.cells();
    assert!(before.flying_cells().eq(after.flying_cells()));
    // A flying cell shows again at the end of the next tick.
    let differs =
        |&at: &grainfall::CellPos| !before.cell(at).flying && before.cell(at) != after.cell(at);
    assert_eq!(before.grid().bounds().cells().find(differs), None);
}

fn ground_that_has_not_arrived_is_a_wall_and_no_frame_waits_for_it(backend: &Backend) {
    let ((open_gate, gate), frame) = (channel::<()>(), std::thread::current().id());
    let slow = move |region: &mut grainfall::Bitmap| {
        if region.grid().bounds().y >= 128 {
            assert_ne!(std::thread::current().id(), frame);
            _ = gate.recv();
        }
        Ok(())
    };
    let mut game =
        Game::open(backend, MemoryStore::new(), slow, &window(Rect::new(0, 0, 128, 128), lively()));
    game.world.edit(Edit::paint(Rect::new(0, 90, 128, 4), MaterialId::SAND)).unwrap();
    for _ in 0..100 {
        assert!(!game.stream.follow(&mut game.world, (64, 130)).unwrap());
        game.run(1);
    }
    assert_eq!(game.cells().count(Rect::new(0, 124, 128, 4), MaterialId::SAND), 512);

    drop(open_gate);
    while !game.stream.follow(&mut game.world, (64, 130)).unwrap() {
        std::thread::yield_now();
    }
    game.run_to_rest();
    assert_eq!(game.cells().count(Rect::new(0, 188, 128, 4), MaterialId::SAND), 512);
}

fn events_and_watched_regions_go_by_the_plane(backend: &Backend) {
    let first = window(Rect::new(FAR.x, FAR.y, 192, 128), lively());
    let mut game = Game::open(backend, MemoryStore::new(), drawn(Vec::new()), &first);
    let log = Rect::new(FAR.x + 200, FAR.y + 120, 10, 8);
    game.world.watch(&[Rect::new(0, 0, 9, 9), log]).unwrap();
    game.go((FAR.x + 200, FAR.y + 64));
    game.world.edit(Edit::paint(log, MaterialId::WOOD)).unwrap();
    game.world.edit(Edit::paint(Rect { height: 1, ..log }, MaterialId::FIRE)).unwrap();
    game.run(4);
    let cells = game.cells();
    assert!(log.cells().all(|at| game.world.mirror().cell(at) == cells.cell(at)));
    let burnt = game.world.take_events().into_iter().filter(|event| event.kind == EventKind::Burnt);
    let burnt = Vec::from_iter(
        burnt.map(|event| (event.region, event.area.intersection(log) == event.area)),
    );
    assert_eq!(burnt, [(None, true), (Some(1), true)]);

    // A snapshot goes back to where its window was.
    game.go((0, 0));
    game.world.restore(cells.clone()).unwrap();
    assert_same_cells(&cells, &game.cells(), "restored");
}
