//! Queries meet bodies, on either backend and outside the watched regions too.

use super::{AIR, STONE, WATER, WOOD, level};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::islands::Search;
use grainfall::query::Filter;
use grainfall::{CellPos, Edit, Rect, Stamp, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        queries_meet_bodies_and_say_which,
        an_island_displaces_the_water_that_it_is_placed_in,
        a_mirror_says_where_it_has_every_cell,
    );
}

fn edit(world: &mut World, edit: Edit) {
    world.edit(edit).and_then(|_| world.step(None, 1)).and_then(|()| world.wait()).unwrap();
}

fn queries_meet_bodies_and_say_which(backend: &Backend) {
    let mut world = backend.world(level(128, 96, &[(Rect::new(0, 90, 128, 6), STONE)]));
    let (solid, all) = (world.materials().statics(), world.grid().bounds());
    let ([bucket, load], down) = ([0, 1].map(BodyId::new), [0.0, 90.0]);
    let hollow = |at: CellPos| if Rect::new(2, 0, 26, 18).contains(at) { AIR } else { WOOD };
    edit(
        &mut world,
        Edit::add_body(bucket, Stamp::from_fn(30, 20, hollow).unwrap(), CellPos::new(20, 40)),
    );
    edit(
        &mut world,
        Edit::add_body(load, Stamp::from_fn(8, 8, |_| WOOD).unwrap(), CellPos::new(90, 9)),
    );
    edit(&mut world, Edit::move_bodies([(load, Pose::from(CellPos::new(30, 48)))]));

    let mirror = world.mirror();
    let below = |x, filter: Filter| {
        let hit = mirror.ground_below([x, 0.0], filter).unwrap().unwrap();
        (hit.point[1], hit.body)
    };
    assert_eq!(below(33.5, solid.into()), (48.0, Some(load)));
    assert_eq!(below(25.5, solid.into()), (58.0, Some(bucket)));
    assert_eq!(below(93.5, solid.into()), (90.0, None));
    assert_eq!(below(33.5, Filter::without_bodies(solid)), (90.0, None));
    let stopped = mirror.cast_box([18.0, 0.0], [3.0, 3.0], down, solid).unwrap().unwrap();
    assert_eq!((stopped.point, stopped.body), ([18.0, 37.0], Some(bucket)));
    assert_eq!(mirror.material_at([31.0, 50.0], WOOD), Ok(Some(WOOD)));
    assert_eq!(
        (mirror.count(all, WOOD), mirror.count(all, Filter::without_bodies(WOOD))),
        (196, 0)
    );

    edit(&mut world, Edit::carve(Rect::new(30, 48, 8, 3), 255));
    assert_eq!(world.mirror().amounts(all, WOOD)[0].cells, 196 - 24);
    edit(&mut world, Edit::remove_body(bucket));
    assert_eq!((world.mirror().count(all, WOOD), world.mirror().body_at((21, 50))), (40, None));
}

fn an_island_displaces_the_water_that_it_is_placed_in(backend: &Backend) {
    // It is longer than a body can be.
    let (slab, lake) = (Rect::new(20, 4, 530, 6), Rect::new(0, 64, 576, 32));
    let mut world = backend.world(level(576, 96, &[(slab, STONE), (lake, WATER)]));
    let island = Search::new().find(world.mirror(), slab).unwrap().remove(0);
    edit(&mut world, island.lift());
    edit(&mut world, island.place([30.0, 70.0], 0.0).unwrap());
    world.step(None, 300).unwrap();
    let end = world.wait_snapshot().unwrap().bitmap;
    let cells = |id| end.totals().iter().find(|one| one.material == id).unwrap().cells;
    assert_eq!((cells(STONE), cells(WATER), end.bodies().count()), (530 * 6, 576 * 32, 0));
    assert_eq!(world.mirror().count(Rect::new(30, 70, 530, 6), STONE), 530 * 6);
    assert_eq!(end.flying_cells().len(), 0);
}

fn a_mirror_says_where_it_has_every_cell(backend: &Backend) {
    let mut world = backend.world(level(128, 64, &[(Rect::new(0, 32, 128, 32), WATER)]));
    let (near, far) = (Rect::new(0, 32, 40, 32), Rect::new(100, 32, 20, 32));
    world.watch(&[near]).and_then(|()| world.wait()).unwrap();
    let (mirror, on_cpu) = (world.mirror(), matches!(backend, Backend::Cpu));
    assert_eq!((mirror.is_whole(near), mirror.count(near, WATER)), (true, 40 * 32));
    assert_eq!((mirror.is_whole(far), world.bitmap().is_some()), (on_cpu, on_cpu));
}
