//! Bodies and flying cells whose materials change kind while they are parked.

use super::{Game, drawn, window};
use crate::harness::{Backend, Suite, classic};
use grainfall::bodies::{BodyId, Pose};
use grainfall::endless::MemoryStore;
use grainfall::{Bitmap, Edit, Kind, Material, MaterialId, Materials, Rect, Stamp, Velocity};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: parked_cells_that_can_be_no_body_come_loose, parked_cells_that_can_no_longer_fly_land);
    cases!(suite.plain: a_store_opens_when_its_bodies_are_no_longer_static, loose_cells_with_room_need_no_flight);
}

const HOME: (i32, i32) = (64, 64);
const AWAY: (i32, i32) = (5000, 64);
const STUFF: MaterialId = MaterialId::new(8);

fn stuff(kind: Kind) -> Materials {
    classic().material(Material::new("stuff", kind, [1, 2, 3])).build().unwrap()
}

fn first(materials: Materials) -> Bitmap {
    window(Rect::new(0, 0, 128, 128), materials)
}

fn open(backend: &Backend, store: &MemoryStore, first: &Bitmap) -> Game {
    Game::open(backend, store.clone(), drawn(Vec::new()), first)
}

fn count(game: &mut Game, material: MaterialId) -> u64 {
    game.cells().totals().iter().find(|one| one.material == material).map_or(0, |one| one.cells)
}

/// 800 cells of stuff: a turned crate, and one with a row of stone, both across the edges of regions.
fn add_crates(game: &mut Game, turn: f32) {
    let whole = Stamp::from_fn(20, 20, |_| STUFF).unwrap();
    let shod = Stamp::from_fn(20, 21, |at| if at.y == 20 { MaterialId::STONE } else { STUFF });
    for (id, cells, y, turn) in [(0, whole, 10.0, turn), (1, shod.unwrap(), 55.0, 0.0)] {
        let pose = Pose::new([58.0, y], turn).unwrap();
        game.world.edit(Edit::add_body(BodyId::new(id), cells, pose)).unwrap();
    }
    game.run(1);
}

#[track_caller]
fn assert_loose(game: &mut Game) {
    for _ in 0..2 {
        assert_eq!([STUFF, MaterialId::STONE].map(|id| count(game, id)), [800, 20]);
        assert_eq!(game.cells().bodies().count(), 1);
        game.run(60);
    }
    assert_eq!(game.cells().flying_cells().len(), 0);
}

fn parked_cells_that_can_be_no_body_come_loose(backend: &Backend) {
    for kind in [Kind::Sand, Kind::Gas] {
        let mut game = open(backend, &MemoryStore::new(), &first(stuff(Kind::Static)));
        add_crates(&mut game, 0.6);
        game.go(AWAY);
        game.world.edit(Edit::change_materials(stuff(kind))).unwrap();
        // At first only a part of each crate enters.
        game.go((128, 64));
        game.go(HOME);
        assert_loose(&mut game);
    }
}

fn a_store_opens_when_its_bodies_are_no_longer_static() {
    for saved_at in [HOME, AWAY] {
        let store = MemoryStore::new();
        let mut game = open(&Backend::Cpu, &store, &first(stuff(Kind::Static)));
        add_crates(&mut game, 0.6);
        game.go(saved_at);
        game.save();
        drop(game);
        let mut game = open(&Backend::Cpu, &store, &first(stuff(Kind::Water)));
        game.go(HOME);
        assert_loose(&mut game);
    }
}

fn loose_cells_with_room_need_no_flight() {
    let first = first(stuff(Kind::Static)).with_max_flying(0).unwrap();
    let mut game = open(&Backend::Cpu, &MemoryStore::new(), &first);
    add_crates(&mut game, 0.0);
    game.go(AWAY);
    game.world.edit(Edit::change_materials(stuff(Kind::Sand))).unwrap();
    game.go((128, 64));
    game.go(HOME);
    assert_loose(&mut game);
}

fn parked_cells_that_can_no_longer_fly_land(backend: &Backend) {
    for (kind, overtakes) in [(Kind::Static, false), (Kind::Static, true), (Kind::Gas, false)] {
        let mut game = open(backend, &MemoryStore::new(), &first(stuff(Kind::Sand)));
        let thrown =
            Edit::paint(Rect::new(20, 40, 10, 10), STUFF).with_velocity(Velocity::new(1.0, -1.0));
        game.world.edit(thrown).unwrap();
        game.run(2);
        assert_eq!(game.cells().flying_cells().len(), 100);
        game.go(AWAY);
        game.world.wait().unwrap();
        if overtakes {
            game.stream.follow(&mut game.world, HOME).unwrap();
        }
        game.world.edit(Edit::change_materials(stuff(kind))).unwrap();
        for _ in 0..2 {
            game.go(HOME);
            game.run(8);
            assert_eq!((count(&mut game, STUFF), game.cells().flying_cells().len()), (100, 0));
            game.go(AWAY);
        }
    }
}
