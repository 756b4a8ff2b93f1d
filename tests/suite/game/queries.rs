//! Points, rays, boxes and counts.

use super::{AIR, SAND, STONE, WATER, WOOD, is_static, level, random_level};
use crate::harness::{Dice, Suite, classic};
use grainfall::{Bitmap, CellPos, Edit, Grid, Mass, MaterialSet, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        each_query_sees_only_its_filter,
        a_ray_reports_the_side_that_it_hits,
        a_ray_may_start_on_a_surface_or_inside,
        no_ray_or_box_passes_a_diagonal_wall,
        rays_and_boxes_match_a_test_of_every_cell,
        a_box_slides_along_what_it_touches,
        a_box_that_carries_on_from_each_hit_never_sticks,
        counts_match_a_test_of_every_cell,
        amounts_add_up_partial_cells,
        numbers_that_are_not_finite_are_errors,
        huge_coordinates_give_the_right_answer,
    );
}

fn pond() -> Bitmap {
    level(100, 100, &[(Rect::new(0, 80, 100, 20), STONE), (Rect::new(0, 60, 100, 20), WATER)])
}

/// From 0 up to `most`.
fn real(dice: &mut Dice, most: u32) -> f64 {
    dice.within(0..1 << 20) as f64 / (1 << 20) as f64 * most as f64
}

fn each_query_sees_only_its_filter() {
    let pond = pond();
    assert_eq!(pond.material_at([5.5, 70.0], WATER), Ok(Some(WATER)));
    assert_eq!(pond.material_at([5.5, 70.0], STONE), Ok(None));
    assert_eq!(pond.material_at([5.5, 10.0], MaterialSet::ALL), Ok(Some(AIR)));
    assert_eq!(pond.material_at([-0.5, 10.0], MaterialSet::ALL), Ok(None));
    let depth = |filter: MaterialSet| {
        pond.ground_below([5.5, 10.0], filter).unwrap().map(|hit| hit.distance)
    };
    assert_eq!(
        [STONE.into(), [STONE, WATER].into(), SAND.into()].map(depth),
        [Some(70.0), Some(50.0), None]
    );
    let drop =
        |filter| pond.cast_box([5.0, 0.0], [4.0, 4.0], [0.0, 99.0], filter).unwrap().unwrap();
    assert_eq!([drop(WATER).point, drop(STONE).point], [[5.0, 56.0], [5.0, 76.0]]);
    assert_eq!(pond.count(Rect::new(-10, 50, 20, 20), WATER), 100);
    assert_eq!(pond.count(Rect::new(-10, 50, 20, 20), AIR), 100);
}

fn a_ray_reports_the_side_that_it_hits() {
    let block = level(100, 100, &[(Rect::new(40, 40, 20, 20), WOOD)]);
    for (from, cell, point, normal) in [
        ([10.0, 50.5], (40, 50), [40.0, 50.5], [-1.0, 0.0]),
        ([90.0, 50.5], (59, 50), [60.0, 50.5], [1.0, 0.0]),
        ([50.5, 10.0], (50, 40), [50.5, 40.0], [0.0, -1.0]),
        ([50.5, 90.0], (50, 59), [50.5, 60.0], [0.0, 1.0]),
    ] {
        let hit = block.cast_ray(from, [50.5, 50.5], WOOD).unwrap().unwrap();
        assert_eq!((hit.cell, hit.point, hit.normal), (cell.into(), point, normal));
        assert_eq!((hit.material, hit.distance), (WOOD, 30.0));
    }
    assert_eq!(block.cast_ray([10.0, 50.5], [39.9, 50.5], WOOD), Ok(None));
}

fn a_ray_may_start_on_a_surface_or_inside() {
    let pond = pond();
    assert_eq!(pond.cast_ray([5.0, 80.0], [9.0, 70.0], STONE), Ok(None));
    let standing = pond.ground_below([5.0, 80.0], STONE).unwrap().unwrap();
    assert_eq!((standing.distance, standing.normal), (0.0, [0.0, -1.0]));
    let inside = pond.cast_ray([5.5, 90.5], [5.5, 0.0], STONE).unwrap().unwrap();
    assert_eq!((inside.cell, inside.distance, inside.normal), (CellPos::new(5, 90), 0.0, [0.0; 2]));
}

fn no_ray_or_box_passes_a_diagonal_wall() {
    for mirrored in [false, true] {
        let flip = |[x, y]: [f64; 2]| [if mirrored { 64.0 - x } else { x }, y];
        let mut wall = level(64, 64, &[]);
        for i in 0..64 {
            wall.set((if mirrored { 63 - i } else { i }, i), STONE).unwrap();
        }
        // Most of these pass exactly through a corner where two of the wall's cells meet.
        for (corner, dx, dy) in
            (10..54).flat_map(|c| [(c, 1.0, 1.0), (c, 3.0, 0.7), (c, 0.0, 2.0), (c, 2.0, 0.0)])
        {
            let c = corner as f64;
            let ends = [flip([c + 2.5 * dx, c - 2.5 * dy]), flip([c - 2.5 * dx, c + 2.5 * dy])];
            for [from, to] in [ends, [ends[1], ends[0]]] {
                assert!(wall.cast_ray(from, to, STONE).unwrap().is_some(), "{from:?} to {to:?}");
                let motion = [to[0] - from[0], to[1] - from[1]];
                let hit = wall.cast_box(from, [1e-6; 2], motion, STONE).unwrap();
                assert!(hit.is_some(), "a box from {from:?} to {to:?}");
            }
        }
    }
}

/// The share of `motion` after which a box first overlaps a static cell by more than `margin`.
fn first_overlap(
    bitmap: &Bitmap,
    corner: [f64; 2],
    size: [f64; 2],
    motion: [f64; 2],
    margin: f64,
) -> f64 {
    let solid = bitmap.grid().bounds().cells().filter(|at| is_static(bitmap, at.x, at.y));
    let entries = solid.filter_map(|at| {
        let (mut enters, mut leaves) = (0f64, 1f64);
        for (i, cell) in [at.x as f64, at.y as f64].into_iter().enumerate() {
            let [a, b] =
                [cell - size[i] + margin, cell + 1.0 - margin].map(|v| (v - corner[i]) / motion[i]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        (enters < leaves).then_some(enters)
    });
    entries.fold(f64::INFINITY, f64::min)
}

fn rays_and_boxes_match_a_test_of_every_cell() {
    let (mut dice, mut hits) = (Dice(1), 0);
    for _ in 0..40 {
        let bitmap = random_level(&mut dice);
        let (grid, statics) = (bitmap.grid(), bitmap.materials().statics());
        for is_ray in [true, false].repeat(20) {
            let mut point =
                || [grid.width(), grid.height()].map(|side| real(&mut dice, side + 40) - 20.0);
            let (from, to) = (point(), point());
            let motion = [to[0] - from[0], to[1] - from[1]];
            let size = if is_ray { [0.0; 2] } else { [0; 2].map(|_| 0.1 + real(&mut dice, 12)) };
            let hit = match is_ray {
                true => bitmap.cast_ray(from, to, statics),
                false => bitmap.cast_box(from, size, motion, statics),
            };
            let share = hit.unwrap().map_or(f64::INFINITY, |hit| {
                assert!(statics.contains(hit.material));
                assert!(hit.normal[0] * motion[0] + hit.normal[1] * motion[1] <= 0.0);
                hits += 1;
                hit.distance / motion[0].hypot(motion[1])
            });
            let [soonest, latest] =
                [-0.01, 0.01].map(|margin| first_overlap(&bitmap, from, size, motion, margin));
            assert!(
                soonest <= share && share <= latest + 1e-3,
                "{size:?} from {from:?} to {to:?}: {share}"
            );
        }
    }
    assert!(hits > 400, "only {hits} hits");
}

fn a_box_slides_along_what_it_touches() {
    let room =
        level(100, 100, &[(Rect::new(0, 80, 100, 20), STONE), (Rect::new(70, 0, 5, 80), STONE)]);
    let cast = |corner, motion| {
        let hit = room.cast_box(corner, [4.0, 8.0], motion, STONE).unwrap();
        hit.map(|hit| (hit.point, hit.normal))
    };
    assert_eq!(cast([10.0, 72.0], [30.0, 0.0]), None);
    assert_eq!(cast([10.0, 72.0], [30.0, -1.0]), None);
    assert_eq!(cast([10.0, 72.0], [30.0, 1.0]), Some(([10.0, 72.0], [0.0, -1.0])));
    assert_eq!(cast([10.0, 72.0], [80.0, 0.0]), Some(([66.0, 72.0], [-1.0, 0.0])));
    assert_eq!(cast([66.0, 20.0], [0.0, 80.0]), Some(([66.0, 72.0], [0.0, -1.0])));
    assert_eq!(cast([66.0, 72.0], [0.0, 0.0]), None);
    assert_eq!(cast([67.0, 72.0], [0.0, 0.0]), Some(([67.0, 72.0], [0.0, 0.0])));
}

fn a_box_that_carries_on_from_each_hit_never_sticks() {
    let mut dice = Dice(2);
    // At the far end of the widest world, where f64 is coarsest.
    let mut cave = level(32_768, 64, &[(Rect::new(32_700, 0, 68, 64), STONE)]);
    cave.apply(&Edit::paint(Rect::new(32_702, 2, 64, 60), AIR).fill(0.99, 0)).unwrap();
    cave.apply(&Edit::paint(Rect::new(32_730, 30, 5, 5), AIR)).unwrap();
    let (mut at, mut hits) = ([32_731.0, 31.0], 0);
    for _ in 0..5000 {
        let motion =
            [0; 2].map(|_| (real(&mut dice, 2) - 1.0) * *dice.pick(&[0.0, 0.003, 1.0, 20.0]));
        let hit = cave.cast_box(at, [1.3, 2.7], motion, STONE).unwrap();
        assert!(hit.is_none_or(|hit| hit.normal != [0.0; 2]), "stuck at {at:?}");
        hits += u32::from(hit.is_some());
        at = hit.map_or([at[0] + motion[0], at[1] + motion[1]], |hit| hit.point);
    }
    assert!(hits > 500, "only {hits} hits");
}

fn counts_match_a_test_of_every_cell() {
    let mut dice = Dice(3);
    for _ in 0..100 {
        let bitmap = random_level(&mut dice);
        let rect = Rect::new(
            dice.within(-20..60),
            dice.within(-20..60),
            dice.within(0..120) as u32,
            dice.within(0..90) as u32,
        );
        let count =
            |material| rect.cells().filter(|&at| bitmap.material(at) == material).count() as u64;
        assert_eq!(bitmap.count(rect, [WOOD, WATER]), count(WOOD) + count(WATER));
        let amounts: Vec<_> =
            bitmap.amounts(rect, [WOOD, WATER]).iter().map(|a| (a.material, a.cells)).collect();
        let expected: Vec<_> =
            [WOOD, WATER].map(|id| (id, count(id))).into_iter().filter(|a| a.1 > 0).collect();
        assert_eq!(amounts, expected);
    }
}

fn amounts_add_up_partial_cells() {
    let materials = classic().change("water", |water| water.mass_tracked = true);
    let mut tank = Bitmap::new(Grid::new(64, 8).unwrap(), materials.build().unwrap());
    tank.apply(&Edit::paint(Rect::new(0, 7, 64, 1), WATER)).unwrap();
    tank.apply(&Edit::paint_with_mass(Rect::new(0, 6, 64, 1), WATER, Mass::new(0.25).unwrap()))
        .unwrap();
    let water = tank.amounts(Rect::new(22, 0, 20, 8), MaterialSet::ALL)[0];
    assert_eq!((water.material, water.cells, water.mass), (WATER, 40, 25.0));
}

fn numbers_that_are_not_finite_are_errors() {
    let (pond, good) = (pond(), [1.0, 1.0]);
    for bad in [[f64::NAN, 1.0], [1.0, f64::INFINITY], [f64::NEG_INFINITY, 1.0]] {
        for error in [
            pond.material_at(bad, STONE).unwrap_err(),
            pond.ground_below(bad, STONE).unwrap_err(),
            pond.cast_ray(bad, good, STONE).unwrap_err(),
            pond.cast_ray(good, bad, STONE).unwrap_err(),
            pond.cast_box(bad, good, good, STONE).unwrap_err(),
            pond.cast_box(good, bad, good, STONE).unwrap_err(),
            pond.cast_box(good, good, bad, STONE).unwrap_err(),
        ] {
            assert!(error.to_string().contains("finite"), "{error}");
        }
    }
    assert!(pond.cast_box(good, [0.0, 1.0], good, STONE).is_err());
}

fn huge_coordinates_give_the_right_answer() {
    let (pond, far) = (pond(), f64::from(f32::MAX));
    let point = |from, to| pond.cast_ray(from, to, STONE).unwrap().map(|hit| hit.point);
    assert_eq!(point([-far, -far], [far, far]), Some([80.0, 80.0]));
    assert_eq!(point([far, 90.5], [-far, 90.5]), Some([100.0, 90.5]));
    assert_eq!(point([-far, 5.0], [far, 5.0]), None);
    let dropped = pond.cast_box([5.0, 5.0], [2.0, 2.0], [0.0, far], STONE).unwrap().unwrap();
    assert_eq!(dropped.point, [5.0, 78.0]);
    assert_eq!(pond.count(Rect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX), STONE), 2000);

    let mut dice = Dice(4);
    for _ in 0..3000 {
        let mut pair =
            || [0; 2].map(|_| *dice.pick(&[-far, -3e9, -1e-30, 0.0, 50.0, 2.2e9, 1e20, far]));
        let (a, b, size) = (pair(), pair(), pair().map(|side| side.abs().max(1e-38)));
        let hits = [pond.cast_ray(a, b, STONE), pond.cast_box(a, size, b, STONE)];
        for hit in hits.into_iter().filter_map(Result::unwrap) {
            assert!(hit.material == STONE && hit.distance.is_finite(), "{a:?} {b:?} {size:?}");
        }
    }
}
