//! The shapes of chains and triangles.

use super::{AIR, STONE, WATER, WOOD, area, is_static, level, random_level};
use crate::harness::{Dice, Suite};
use grainfall::colliders::Colliders;
use grainfall::{Bitmap, ChunkPos, Edit, Rect, Shape};
use std::collections::HashMap;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_floor_is_one_segment_a_chunk_and_none_on_the_borders,
        a_cave_stays_hollow,
        slopes_and_circles_lose_their_stairs,
        a_diagonal_wall_is_one_piece,
        only_the_chosen_static_materials_count,
        outlines_meet_exactly_and_hold_just_the_solid_cells,
        no_two_segments_cross,
    );
}

pub fn built(bitmap: &Bitmap) -> Colliders {
    let mut colliders = Colliders::new();
    colliders.update_from(bitmap, []);
    colliders
}

fn segments(colliders: &Colliders) -> Vec<[[f64; 2]; 2]> {
    let chains = colliders.outlines().flat_map(|(_, outline)| outline.chains());
    chains.flat_map(|chain| chain.points().windows(2).map(|pair| [pair[0], pair[1]])).collect()
}

/// Every point is left as often as it is reached, so the chains join into loops without a crack.
pub fn assert_watertight(colliders: &Colliders) {
    let mut balance = HashMap::<[u64; 2], i32>::new();
    for [from, to] in segments(colliders) {
        *balance.entry(from.map(f64::to_bits)).or_default() += 1;
        *balance.entry(to.map(f64::to_bits)).or_default() -= 1;
    }
    let crack = balance.into_iter().find(|&(_, balance)| balance != 0);
    assert_eq!(crack.map(|(point, _)| point.map(f64::from_bits)), None);
}

fn a_floor_is_one_segment_a_chunk_and_none_on_the_borders() {
    for top in [40, 64] {
        let colliders = built(&level(192, 256, &[(Rect::new(0, top, 192, 256), STONE)]));
        let surface = colliders.outline(ChunkPos::new(1, top / 64)).chains();
        assert_eq!(surface.len(), 1);
        assert_eq!(surface[0].points(), [[64.0, top as f64], [128.0, top as f64]]);
        assert!(!surface[0].is_closed());
        let deep = colliders.outline(ChunkPos::new(1, 2));
        assert!(deep.chains().is_empty() && !deep.is_empty());
        assert_eq!(deep.triangles().into_iter().map(area).collect::<Vec<_>>(), [2048.0; 2]);
    }
}

fn a_cave_stays_hollow() {
    let paints = [
        (Rect::new(4, 4, 50, 50), STONE),
        (Rect::new(14, 14, 30, 30), WATER),
        (Rect::new(24, 24, 5, 5), WOOD),
    ];
    let colliders = built(&level(64, 64, &paints));
    let outline = colliders.outline(ChunkPos::new(0, 0));
    assert_eq!(outline.triangles().into_iter().map(area).sum::<f64>(), 2500.0 - 900.0 + 25.0);
    let loops: Vec<_> =
        outline.chains().iter().map(|chain| (chain.is_closed(), chain.points().len())).collect();
    assert_eq!(loops, [(true, 5); 3]);
}

fn slopes_and_circles_lose_their_stairs() {
    for (shape, most) in [
        (Shape::polygon([(2, 60), (60, 2), (60, 60)]), 6),
        (Shape::polygon([(2, 60), (60, 41), (60, 60)]), 7),
        (Shape::circle((32, 32), 28), 48),
    ] {
        let mut bitmap = level(64, 64, &[]);
        bitmap.apply(&Edit::paint(shape.clone(), STONE)).unwrap();
        let count = segments(&built(&bitmap)).len();
        assert!(count <= most, "{count} segments for {shape:?}");
    }
}

fn a_diagonal_wall_is_one_piece() {
    let mut wall = level(64, 64, &[]);
    (5..50).for_each(|i| wall.set((i, i), STONE).unwrap());
    let colliders = built(&wall);
    assert_eq!(colliders.outline(ChunkPos::new(0, 0)).chains().len(), 1);
    assert_holds_just_the_solid_cells(&colliders, &wall);
}

fn only_the_chosen_static_materials_count() {
    let paints = [
        (Rect::new(0, 0, 4, 4), STONE),
        (Rect::new(4, 0, 3, 4), WOOD),
        (Rect::new(7, 0, 2, 4), WATER),
    ];
    let mut colliders = Colliders::new().with_materials([WOOD, WATER, AIR]);
    colliders.update_from(&level(16, 16, &paints), []);
    assert_eq!(
        colliders.outline(ChunkPos::new(0, 0)).triangles().into_iter().map(area).sum::<f64>(),
        12.0
    );
}

/// Checks the chains by their winding numbers, and the triangles by what they cover.
fn assert_holds_just_the_solid_cells(colliders: &Colliders, bitmap: &Bitmap) {
    let (grid, segments) = (bitmap.grid(), segments(colliders));
    let index = |x: i32, y: i32| (y * grid.width() as i32 + x) as usize;
    let mut winding = vec![0; index(0, grid.height() as i32)];
    for &[a, b] in &segments {
        for y in (a[1].min(b[1]) - 0.5).ceil() as i32..(a[1].max(b[1]) - 0.5).ceil() as i32 {
            let crossing = a[0] + (b[0] - a[0]) * (y as f64 + 0.5 - a[1]) / (b[1] - a[1]);
            for x in (crossing - 0.5).ceil() as i32..grid.width() as i32 {
                winding[index(x, y)] += if b[1] < a[1] { 1 } else { -1 };
            }
        }
    }
    let (mut covered, mut filled) = (vec![false; winding.len()], 0.0);
    for (chunk, outline) in colliders.outlines() {
        for [a, b, c] in outline.triangles() {
            assert!(area([a, b, c]) > 0.0, "{:?} is flat or wound backward", [a, b, c]);
            filled += area([a, b, c]);
            let [x, y] = [0, 1].map(|i| a[i].min(b[i]).min(c[i]) as i32);
            let [right, bottom] = [0, 1].map(|i| a[i].max(b[i]).max(c[i]).ceil() as i32);
            let around = Rect::new(x, y, (right - x) as u32, (bottom - y) as u32);
            assert_eq!(around.intersection(grid.chunk_rect(chunk)), around);
            for at in around.cells() {
                let centre = [at.x as f64 + 0.5, at.y as f64 + 0.5];
                covered[index(at.x, at.y)] |=
                    [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| area([p, q, centre]) >= 0.0);
            }
        }
    }
    for at in grid.bounds().cells() {
        let solid = is_static(bitmap, at.x, at.y);
        assert_eq!(
            winding[index(at.x, at.y)],
            i32::from(solid),
            "chains around {at:?} in {grid:?}"
        );
        assert_eq!(covered[index(at.x, at.y)], solid, "triangles over {at:?} in {grid:?}");
    }
    let enclosed: f64 = segments.iter().map(|&[a, b]| area([[0.0; 2], a, b])).sum();
    assert_eq!(filled, enclosed, "the triangles' area and the chains' in {grid:?}");
}

fn outlines_meet_exactly_and_hold_just_the_solid_cells() {
    for seed in 0..300 {
        let bitmap = random_level(&mut Dice(seed));
        let colliders = built(&bitmap);
        assert_watertight(&colliders);
        assert_holds_just_the_solid_cells(&colliders, &bitmap);
    }
}

fn no_two_segments_cross() {
    let straddles =
        |[a, b]: [[f64; 2]; 2], [c, d]: [[f64; 2]; 2]| area([a, b, c]) * area([a, b, d]) < 0.0;
    for seed in 1000..1040 {
        let segments = segments(&built(&random_level(&mut Dice(seed))));
        for (i, &one) in segments.iter().enumerate() {
            let crossed =
                segments[..i].iter().find(|&&other| straddles(one, other) && straddles(other, one));
            assert_eq!(crossed, None, "{one:?} with seed {seed}");
        }
    }
}
