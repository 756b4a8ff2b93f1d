//! Which chunks are rebuilt, and when.

use super::outlines::{assert_watertight, built};
use super::{AIR, SAND, STONE, WATER, WOOD, level, random_edit};
use crate::harness::{Backend, Dice, Suite, classic};
use grainfall::colliders::{Colliders, Outline};
use grainfall::{Bitmap, CellPos, ChunkPos, Edit, Grid, MaterialId, Rect, Shape};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_changed_border_cell_rebuilds_the_chunks_that_it_touches,
        an_emptied_chunk_is_reported_and_an_unchanged_one_is_not,
        a_budget_starves_no_chunk,
        a_bitmap_of_another_size_starts_afresh,
    );
    cases!(suite.both:
        pouring_water_and_sand_rebuilds_no_collider,
        a_carve_too_weak_for_the_rock_leaves_its_collider,
        rebuilding_the_reported_chunks_equals_rebuilding_all,
    );
}

fn update(colliders: &mut Colliders, bitmap: &mut Bitmap, edit: &Edit) -> Vec<(i32, i32)> {
    bitmap.apply(edit).unwrap();
    let dirty = bitmap.take_dirty_chunks();
    colliders.update_from(bitmap, dirty).iter().map(|chunk| (chunk.x, chunk.y)).collect()
}

fn a_changed_border_cell_rebuilds_the_chunks_that_it_touches() {
    let mut rock = level(192, 192, &[(Rect::new(0, 0, 192, 192), STONE)]);
    let mut colliders = built(&rock);
    let mut dig = |x, y| update(&mut colliders, &mut rock, &Edit::paint(CellPos::new(x, y), AIR));
    assert_eq!(dig(100, 100), [(1, 1)]);
    assert_eq!(dig(64, 100), [(0, 1), (1, 1)]);
    assert_eq!(dig(64, 64), [(1, 0), (0, 1), (1, 1)]);
}

fn an_emptied_chunk_is_reported_and_an_unchanged_one_is_not() {
    let block = Rect::new(70, 10, 20, 20);
    let mut bitmap = level(192, 64, &[(block, STONE)]);
    let mut colliders = built(&bitmap);
    assert_eq!(update(&mut colliders, &mut bitmap, &Edit::paint(block, WOOD)), []);
    assert_eq!(update(&mut colliders, &mut bitmap, &Edit::paint(block, AIR)), [(1, 0)]);
    assert!(colliders.outline(ChunkPos::new(1, 0)).is_empty());
    assert_eq!(colliders.outlines().count(), 0);
}

fn a_budget_starves_no_chunk() {
    let mut bitmap = level(256, 256, &[(Rect::new(0, 0, 256, 256), STONE)]);
    let mut colliders = Colliders::new().with_budget(NonZeroUsize::new(2).unwrap());
    let all = bitmap.take_dirty_chunks();
    assert_eq!(colliders.update_from(&bitmap, []), all, "the first update has no budget");

    // Every chunk changes before every update.
    let mut rebuilt = Vec::new();
    for round in 0..16 {
        for chunk in &all {
            bitmap.set((chunk.x * 64 + 5 + round, chunk.y * 64 + 5), AIR).unwrap();
        }
        let changed = colliders.update_from(&bitmap, all.iter().copied());
        assert_eq!((changed.len(), colliders.pending()), (2, 14));
        rebuilt.extend(changed);
    }
    assert_eq!(rebuilt, all.repeat(2));
}

fn a_bitmap_of_another_size_starts_afresh() {
    let mut colliders = built(&level(128, 64, &[(Rect::new(70, 0, 9, 9), STONE)]));
    let small = level(20, 20, &[(Rect::new(0, 0, 9, 9), STONE)]);
    let changed = colliders.update_from(&small, [ChunkPos::new(-1, i32::MAX)]);
    assert_eq!(changed, [ChunkPos::new(0, 0), ChunkPos::new(1, 0)]);
    assert!(colliders.outlines().eq(built(&small).outlines()));
    assert_eq!(colliders.update_from(&small, [ChunkPos::new(i32::MIN, i32::MAX)]), []);
}

fn pouring_water_and_sand_rebuilds_no_collider(backend: &Backend) {
    let mut world = backend.world(level(128, 128, &[(Rect::new(0, 100, 128, 28), STONE)]));
    let mut colliders = Colliders::new();
    assert_eq!(colliders.update(&mut world).len(), 2);
    for _ in 0..30 {
        world.edit(Edit::paint(Rect::new(50, 60, 10, 4), WATER)).unwrap();
        world.edit(Edit::paint(Rect::new(70, 60, 4, 4), SAND)).unwrap();
        world.step(None, 4).unwrap();
        world.wait().unwrap();
        assert_eq!(world.mirror().dirty_chunks().count(), 0);
        assert_eq!(colliders.update(&mut world), []);
    }
    let end = world.wait_snapshot().unwrap().bitmap;
    assert!(end.count(Rect::new(0, 99, 128, 1), [WATER, SAND]) > 14, "it spread on the floor");
}

fn a_carve_too_weak_for_the_rock_leaves_its_collider(backend: &Backend) {
    let materials = classic().change("stone", |stone| stone.hardness = 50);
    let mut rock = Bitmap::new(Grid::new(64, 64).unwrap(), materials.build().unwrap());
    rock.apply(&Edit::paint(Rect::new(0, 32, 64, 32), STONE)).unwrap();
    let (mut colliders, mut world) = (built(&rock), backend.world(rock));
    for (power, rebuilt) in [(49, 0), (50, 1)] {
        world.edit(Edit::carve(Shape::circle((32, 32), 9), power)).unwrap();
        world.step(None, 1).unwrap();
        world.wait().unwrap();
        assert_eq!(colliders.update(&mut world).len(), rebuilt);
    }
}

/// The statics change by edits, by fire and by settling, and the results arrive late.
fn rebuilding_the_reported_chunks_equals_rebuilding_all(backend: &Backend) {
    let materials = classic().change("sand", |sand| {
        (sand.settles_to, sand.settle_after_ticks) = (Some("stone".into()), Some(3));
    });
    let materials = materials.build().unwrap();
    for (seed, chunk_size, budget) in [(1, 16, usize::MAX), (2, 7, 5), (3, 100, 1)] {
        let mut dice = Dice(seed);
        let grid = Grid::new(150, 110).unwrap().with_chunk_size(chunk_size).unwrap();
        let mut world = backend.world(Bitmap::new(grid, materials.clone()));
        let mut colliders = Colliders::new().with_budget(NonZeroUsize::new(budget).unwrap());
        // What a physics engine would hold, had it replaced only the chunks reported.
        let mut engine = BTreeMap::<ChunkPos, Outline>::new();
        let mut follow = |colliders: &mut Colliders, world: &mut _| {
            let changed = colliders.update(world);
            assert!(changed.is_sorted_by(|a, b| a < b));
            for chunk in changed {
                let outline = colliders.outline(chunk);
                let old = engine.insert(chunk, outline.clone()).unwrap_or_default();
                assert_ne!(old, *outline, "{chunk:?} was reported unchanged");
            }
            assert_watertight(colliders);
            engine.retain(|_, outline| !outline.is_empty());
            assert!(
                engine.iter().map(|(&chunk, outline)| (chunk, outline)).eq(colliders.outlines())
            );
        };
        for frame in 1..=120 {
            // The last frames before each comparison have no edit, which could mend a lost flag.
            if frame % 30 < 20 {
                let spark = Rect::new(dice.within(0..150), dice.within(0..110), 20, 2);
                world.edit(random_edit(&mut dice, grid)).unwrap();
                world.edit(Edit::paint(spark, MaterialId::FIRE).only_air()).unwrap();
            }
            world.step(None, dice.within(0..4) as u64).unwrap();
            if dice.one_in(4) {
                world.collect().unwrap();
            }
            if dice.one_in(2) {
                follow(&mut colliders, &mut world);
            }
            if frame % 30 == 29 {
                world.wait().unwrap();
                follow(&mut colliders, &mut world);
                while colliders.pending() > 0 {
                    follow(&mut colliders, &mut world);
                }
                let truth = built(&world.wait_snapshot().unwrap().bitmap);
                assert!(truth.outlines().count() > 0);
                assert!(colliders.outlines().eq(truth.outlines()), "seed {seed}, frame {frame}");
            }
        }
    }
}
