//! Edits, queries, outlines and pictures are the same far out on the plane as at its origin.

use super::{FAR, Game, cups, drawn, lively, window};
use crate::files::assert_mentions;
use crate::harness::{Backend, Dice, Suite};
use grainfall::colliders::Colliders;
use grainfall::endless::MemoryStore;
use grainfall::islands::Search;
use grainfall::render::{Camera, Light, Lighting, Photographer};
use grainfall::{Bitmap, CellPos, ChunkPos, Edit, Gpu, Grid, MaterialId, Rect, Shape, Stamp};
use std::num::NonZeroUsize;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        edits_queries_and_outlines_are_exact,
        a_camera_is_exact,
        a_window_is_made_of_whole_regions,
        only_chunks_that_entered_get_new_outlines,
    );
    cases!(suite.gpu: a_picture_does_not_change_as_the_window_moves, daylight_stays_put_as_the_window_moves);
}

fn level(corner: CellPos) -> Bitmap {
    let at = |x, y| CellPos::new(corner.x + x, corner.y + y);
    let mut level = window(Rect::new(corner.x, corner.y, 256, 256), lively());
    let stamp =
        Stamp::from_fn(40, 9, |at| [MaterialId::WOOD, MaterialId::AIR][(at.x / 7 % 2) as usize]);
    for edit in [
        Edit::paint(
            Shape::polygon([at(-9, 200), at(140, 131), at(300, 190), at(100, 300)]),
            MaterialId::STONE,
        ),
        Edit::paint(Shape::line(at(70, 80), at(170, 101), 3), MaterialId::STONE),
        Edit::carve(Shape::circle(at(128, 150), 21), 255),
        Edit::stamp(at(110, 120), stamp.unwrap().with_colors(|at| Some([at.x as u8; 3]))),
    ] {
        level.apply(&edit).unwrap();
    }
    level.set(at(3, 4), MaterialId::WATER).unwrap();
    level
}

fn edits_queries_and_outlines_are_exact() {
    let (near, far, solid) = (level(CellPos::default()), level(FAR), lively().statics());
    let out = |at: CellPos| CellPos::new(at.x + FAR.x, at.y + FAR.y);
    assert!(near.grid().bounds().cells().all(|at| near.cell(at) == far.cell(out(at))));
    assert_eq!(near.amounts(near.grid().bounds(), solid), far.amounts(far.grid().bounds(), solid));

    let (mut dice, mut hits) = (Dice(1), 0);
    let moved = |[x, y]: [f64; 2]| [x + f64::from(FAR.x), y + f64::from(FAR.y)];
    for _ in 0..300 {
        let [from, to] =
            [(); 2].map(|()| [(); 2].map(|()| f64::from(dice.within(-999..17_000)) / 64.0));
        let motion = [0, 1].map(|i| to[i] - from[i]);
        let casts = |level: &Bitmap, from, to| {
            [
                level.cast_ray(from, to, solid),
                level.ground_below(from, solid),
                level.cast_box(from, [3.5, 6.25], motion, solid),
            ]
        };
        for (near, far) in
            casts(&near, from, to).into_iter().zip(casts(&far, moved(from), moved(to)))
        {
            let [near, far] = [near, far].map(Result::unwrap);
            let expected =
                near.map(|hit| (out(hit.cell), moved(hit.point), hit.normal, hit.distance));
            assert_eq!(far.map(|hit| (hit.cell, hit.point, hit.normal, hit.distance)), expected);
            hits += usize::from(far.is_some());
        }
    }
    assert!(hits > 300, "{hits}");
    assert!(far.cast_ray([1e300, 0.0], [0.0; 2], solid).is_err());

    let outlines = |level: &Bitmap| {
        let (mut colliders, corner) = (Colliders::new(), level.grid().bounds());
        colliders.update_from(level, []);
        let shapes = colliders.outlines().map(|(chunk, outline)| {
            let Rect { x, y, .. } = level.grid().chunk_rect(chunk);
            let local = |[x, y]: [f64; 2]| [x - f64::from(corner.x), y - f64::from(corner.y)];
            let points = outline.chains().iter().flat_map(|chain| chain.points()).copied();
            let points = points.chain(outline.triangles().into_iter().flatten());
            (x - corner.x, y - corner.y, Vec::from_iter(points.map(local)))
        });
        Vec::from_iter(shapes)
    };
    assert_eq!((outlines(&near).len(), outlines(&near)), (4, outlines(&far)));

    let bar = Search::new().find(&far, out(CellPos::new(70, 80))).unwrap().remove(0);
    let mut copy = far.clone();
    copy.apply(&bar.lift()).unwrap();
    assert_ne!(copy.hash(), far.hash());
    copy.apply(&bar.place([bar.origin().x, bar.origin().y].map(f64::from), 0.0).unwrap()).unwrap();
    assert_eq!(copy.hash(), far.hash());
}

fn a_camera_is_exact() {
    let center = [f64::from(FAR.x) + 0.25, f64::from(FAR.y) - 0.5];
    let mut camera = Camera::new(center, 4.0, [640, 480]);
    let point = [center[0] + 2.25, center[1] - 0.75];
    assert_eq!(camera.to_screen(point), [329.0, 237.0]);
    assert_eq!(camera.visible(), Rect::new(FAR.x - 80, FAR.y - 61, 161, 121));
    assert_eq!(
        Camera::fit(Rect::new(FAR.x, FAR.y, 640, 480), [640, 480]).to_world([3.5; 2]),
        FAR.to_point().map(|along| along + 3.5)
    );
    camera.zoom_about([329.0, 237.0], 16.0);
    assert_eq!(camera.to_world([329.0, 237.0]), point);
    assert!(!Camera::new([f64::NAN, 0.0], 1.0, [1, 1]).center[0].is_finite());
}

fn a_window_is_made_of_whole_regions() {
    let grid = Grid::new(128, 64).unwrap();
    for (refused, words) in [
        (grid.window_at((32, 0)), ["x is 32", "multiple of 64"]),
        (grid.window_at((0, i32::MIN)), ["y is", "1073741824"]),
        (Grid::new(128, 100).unwrap().window_at((0, 0)), ["height is 100", "multiple of 64"]),
        (grid.window_at((0, 0)).unwrap().with_chunk_size(48), ["chunk_size is 48", "in a window"]),
    ] {
        assert_mentions(refused.unwrap_err(), &words);
    }
    let chunks = Vec::from_iter(grid.window_at((-64, 640)).unwrap().chunks());
    assert_eq!(chunks, [ChunkPos::new(-1, 10), ChunkPos::new(0, 10)]);
}

fn only_chunks_that_entered_get_new_outlines() {
    let first = window(Rect::new(FAR.x, FAR.y, 384, 384), lively());
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), cups, &first);
    let mut colliders = Colliders::new().with_budget(NonZeroUsize::new(3).unwrap());
    assert_eq!(colliders.update(&mut game.world).len(), 16);
    for ((x, y), entering) in [((1, 0), 4), ((1, -1), 4), ((-1, 0), 10), ((-900, 0), 16)] {
        let before = colliders.area();
        game.go((FAR.x + 192 + 64 * x, FAR.y + 192 + 64 * y));
        let mut changed = colliders.update(&mut game.world);
        assert_eq!(colliders.covers(colliders.area()), entering == 16, "a jump has no budget");
        while colliders.pending() > 0 {
            changed.extend(colliders.update(&mut game.world));
        }
        let was_in = |chunk: &&ChunkPos| before.contains((chunk.x * 64, chunk.y * 64));
        let (left, entered): (Vec<_>, Vec<_>) = changed.iter().partition(was_in);
        assert_eq!((left.len(), entered.len()), (entering, entering));
        assert!(left.iter().all(|&chunk| colliders.outline(chunk).is_empty()));
        let mut fresh = Colliders::new();
        fresh.update_from(game.world.mirror(), []);
        assert!(colliders.covers(colliders.area()) && colliders.outlines().eq(fresh.outlines()));
    }
}

fn a_picture_does_not_change_as_the_window_moves(gpu: &Gpu) {
    let (first, seen) = (
        window(Rect::new(FAR.x, FAR.y, 512, 512), lively()),
        Rect::new(FAR.x + 201, FAR.y + 203, 100, 100),
    );
    let mut pictures = Vec::new();
    for backend in [Backend::Cpu, Backend::Gpu(gpu.clone())] {
        let mut game = Game::open(&backend, MemoryStore::new(), cups, &first);
        game.world.show_on(&gpu.device, &gpu.queue).unwrap();
        let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &game.world).unwrap();
        // These cups go up for ever, so there is no sky.
        photographer.set_lighting(Lighting::default().with_horizon(i32::MIN));
        let lamp = [FAR.x + 250, FAR.y + 220].map(f64::from);
        photographer.set_lights(&[Light::point(lamp, [255; 3], 90.0)]);
        for (x, y) in [(0, 0), (1, 0), (-1, 1), (0, 7000), (0, -1)] {
            game.go((FAR.x + 256 + 64 * x, FAR.y + 256 + 64 * y));
            game.run(0);
            pictures.extend(photographer.wait_picture_of(&game.world, seen, 2));
            let origin =
                "GrainfallCell(u32(grainfall_origin().x), u32(grainfall_origin().y), 0, 0.0)";
            let Rect { x, y, .. } = game.world.grid().bounds();
            assert_eq!(
                crate::view::cell_reader::wait_cells(gpu, &game.world, origin)[0][..2],
                [x as u32, y as u32]
            );
        }
    }
    assert_eq!(pictures.len(), 8);
    assert!(pictures[0].rgba.chunks(4).collect::<std::collections::HashSet<_>>().len() > 50);
    for (number, picture) in pictures.iter().enumerate() {
        let distance =
            picture.rgba.iter().zip(&pictures[0].rgba).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(distance <= Some(1), "picture {number} is off by {distance:?}");
    }
}

/// The ground starts at row 0, and has a shaft from there and a sealed one far below.
fn daylight_stays_put_as_the_window_moves(gpu: &Gpu) {
    let ground = drawn(vec![
        Edit::paint(Rect::new(-1000, 0, 2000, 2000), MaterialId::STONE),
        Edit::carve(Rect::new(-20, 0, 40, 60), 255),
        Edit::carve(Rect::new(-20, 600, 40, 500), 255),
    ]);
    let first = window(Rect::new(-256, -256, 512, 512), lively());
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), ground, &first);
    game.world.show_on(&gpu.device, &gpu.queue).unwrap();
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &game.world).unwrap();
    for lighting in [Lighting::default(), Lighting::default().with_horizon(0)] {
        photographer.set_lighting(lighting);
        let [shallow, deep] = [0, 832].map(|row| {
            let pictures = [(0, 0), (64, 64), (-64, -64)].map(|(x, y)| {
                game.go((x, row + y));
                game.run(0);
                photographer.wait_picture_of(&game.world, Rect::new(-40, row, 80, 80), 1).unwrap()
            });
            assert!(pictures[1] == pictures[0] && pictures[2] == pictures[0], "{row} {lighting:?}");
            pictures[0].rgba.chunks(4).map(|pixel| u32::from(pixel[2])).sum::<u32>()
        });
        assert!(shallow > 4 * deep, "{shallow} {deep}");
    }
}
