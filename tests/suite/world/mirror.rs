//! What a GPU world's mirror shows, and when.

use super::frame::{frame, hill, pair, record};
use crate::harness::{Backend, Dice, Suite};
use crate::sim::random::{self, Options};
use crate::sim::stage::Stage;
use grainfall::{
    Bitmap, Cell, Edit, Gpu, Grid, Mass, MaterialId as Id, Materials, Rect, World, WorldOptions,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        the_mirror_catches_up_however_seldom_it_is_collected,
        an_old_readback_never_undoes_a_newer_edit,
        the_mirror_shows_no_cell_that_a_lake_keeps_out,
        a_region_is_not_trusted_until_it_has_arrived,
        watched_regions_are_whole_at_the_start_and_after_a_restore,
        a_change_larger_than_a_packet_arrives_whole,
    );
}

fn assert_mirrors(whole: &Bitmap, mirror: grainfall::Mirror, watched: Rect, context: &str) {
    let statics = whole.materials().statics();
    assert_eq!(whole.tick(), mirror.tick(), "{context}");
    for at in whole.grid().bounds().cells() {
        let (cell, seen) = (whole.cell(at), mirror.cell(at));
        let right = match (watched.contains(at), statics.contains(cell.material)) {
            (true, _) => seen == cell,
            (false, true) => seen.material == cell.material,
            // Regions are rounded out to tiles.
            (false, false) => seen == cell || seen == Cell::default(),
        };
        assert!(right, "{context}: {at:?} holds {cell:?}, but the mirror shows {seen:?}");
    }
}

fn the_mirror_catches_up_however_seldom_it_is_collected(gpu: &Gpu) {
    for seed in [3, 4, 5, 6] {
        let (mut dice, context) = (Dice(seed), format!("seed {seed}"));
        let [mut cpu, mut world] = pair(gpu, &Stage(random::world(&mut dice, Options::All, 200)));
        let (mut watched, mut flagged) = (Rect::default(), std::collections::BTreeSet::new());
        for number in 1..=120 {
            for _ in 0..dice.within(-2..3) {
                let edit = random::edit(&mut dice, cpu.bitmap().unwrap(), Options::All).reported();
                assert_eq!(cpu.edit(edit.clone()), world.edit(edit));
            }
            if dice.one_in(15) {
                watched = Rect::new(dice.within(-50..150), dice.within(-50..150), 90, 70);
                world.watch(&[watched]).unwrap();
            }
            let ticks = dice.within(0..4) as u64;
            cpu.step(None, ticks).unwrap();
            frame(gpu, &mut world, ticks);
            if dice.one_in(12) {
                world.collect().unwrap();
                flagged.extend(world.take_dirty_chunks());
            }
            if number % 30 == 0 {
                world.wait().unwrap();
                flagged.extend(world.take_dirty_chunks());
                assert_mirrors(cpu.bitmap().unwrap(), world.mirror(), watched, &context);
                assert!(
                    cpu.take_dirty_chunks().iter().all(|chunk| flagged.contains(chunk)),
                    "{context}"
                );
                assert_eq!(cpu.take_removals(), world.take_removals(), "{context}");
                flagged.clear();
            }
        }
    }
}

fn an_old_readback_never_undoes_a_newer_edit(gpu: &Gpu) {
    let [_, mut world] = pair(gpu, &hill());
    world.edit(Edit::carve(Rect::new(40, 100, 1, 1), 9)).unwrap();
    let older = record(gpu, &mut world, 1);
    world.edit(Edit::carve(Rect::new(41, 100, 1, 1), 9)).unwrap();
    assert_eq!(world.mirror().material((41, 100)), Id::AIR);
    gpu.queue.submit([older.finish()]);
    while world.mirror().tick() == 0 {
        world.collect().unwrap();
    }
    assert_eq!(
        [40, 41, 42].map(|x| world.mirror().material((x, 100))),
        [Id::AIR, Id::AIR, Id::STONE]
    );
}

fn the_mirror_shows_no_cell_that_a_lake_keeps_out(gpu: &Gpu) {
    let lake = Stage::plain(200, 130).paint('w', 0, 90, 200, 40).paint('W', 40, 100, 2, 2);
    let (shore, stone) = (Rect::new(30, 80, 20, 30), Id::STONE);
    let stamp = hill().0.bitmap.copy(Rect::new(0, 90, 20, 30)).unwrap();
    // Each with how many cells the mirror can be sure of.
    let edits = [
        (Edit::paint(shore, stone).only_air(), 0),
        (Edit::paint(shore, stone).replacing([Id::AIR, Id::WOOD]), 4),
        (Edit::paint(shore, stone).replacing(Id::WATER), 0),
        (Edit::stamp((30, 80), stamp).only_air(), 0),
        (Edit::set_mass(shore, Mass::FULL, stone), 0),
        (Edit::paint(shore, stone).replacing(!lake.0.bitmap.materials().statics()), 596),
    ];
    let [mut cpu, mut world] = pair(gpu, &lake);
    for watched in [Rect::default(), shore] {
        world.watch(&[watched]).unwrap();
        for (edit, certain) in &edits {
            for world in [&mut cpu, &mut world] {
                world.restore(lake.0.clone()).unwrap();
                world.edit(edit.clone()).unwrap();
            }
            let truth = cpu.mirror().count(shore, stone);
            let shown = world.mirror().count(shore, stone);
            assert_eq!(shown, if watched.is_empty() { *certain } else { truth }, "{edit:?}");
            world.wait().unwrap();
            assert_mirrors(cpu.bitmap().unwrap(), world.mirror(), watched, &format!("{edit:?}"));
        }
    }
}

fn a_region_is_not_trusted_until_it_has_arrived(gpu: &Gpu) {
    let bounds = Rect::new(0, 0, 1500, 1500);
    let grid = Grid::new(1500, 1500).unwrap().with_chunk_size(1).unwrap();
    let sea = Stage(Bitmap::new(grid, Materials::classic()).into()).paint('w', 0, 0, 1500, 1500);
    let mut world = Backend::Gpu(gpu.clone()).world(sea.0);
    world.watch(&[bounds]).unwrap();
    world.step(None, 0).unwrap();
    while world.mirror().count(bounds, Id::WATER) == 0 {
        world.collect().unwrap();
    }
    assert!(world.mirror().count(bounds, Id::AIR) > 0, "it takes more than one packet");
    world.edit(Edit::paint(bounds, Id::STONE).only_air()).unwrap();
    assert_eq!(world.mirror().count(bounds, Id::STONE), 0);
}

fn watched_regions_are_whole_at_the_start_and_after_a_restore(gpu: &Gpu) {
    let (start, watched) = (hill().0, Rect::new(32, 0, 96, 96));
    let options = WorldOptions::default().with_watched(&[watched]);
    let mut world = World::on_gpu_with(&gpu.device, &gpu.queue, start.clone(), options).unwrap();
    assert_mirrors(&start.bitmap, world.mirror(), watched, "at the start");
    assert_eq!(world.mirror().material((140, 0)), Id::AIR, "the rest is not held");
    world.step(None, 25).unwrap();
    let later = world.wait_snapshot().unwrap();
    assert_mirrors(&later.bitmap, world.mirror(), watched, "later");
    world.restore(start.clone()).unwrap();
    assert_mirrors(&start.bitmap, world.mirror(), watched, "restored");

    // A region that no step has yet been told of.
    let moved = Rect::new(100, 0, 100, 130);
    world.watch(&[moved]).unwrap();
    world.restore(later.clone()).unwrap();
    assert_mirrors(&later.bitmap, world.mirror(), moved, "restored elsewhere");
    world.step(None, 25).unwrap();
    world.wait().unwrap();
    assert_mirrors(&hill().run(50).0, world.mirror(), moved, "and run");
}

fn a_change_larger_than_a_packet_arrives_whole(gpu: &Gpu) {
    let grid = Grid::new(1500, 1500).unwrap().with_chunk_size(1).unwrap();
    let stage =
        Stage(Bitmap::new(grid, Materials::classic()).into()).later('#', grid.bounds(), 0..1);
    let [_, mut world] = pair(gpu, &stage);
    world.step(None, 1).unwrap();
    world.wait().unwrap();
    assert_eq!(
        (
            world.mirror().count(world.grid().bounds(), world.materials().statics()),
            world.take_dirty_chunks().len()
        ),
        (1500 * 1500, 1500 * 1500)
    );
    world.edit(Edit::carve(grid.bounds(), 0).reported()).unwrap();
    world.wait().unwrap();
    assert_eq!(world.take_removals()[0].amounts[0].mass, 1500.0 * 1500.0);
}
