//! Finding, lifting and placing loose pieces.

use super::{AIR, SAND, STONE, WATER, WOOD, area, is_static, level, random_level};
use crate::harness::{Dice, Suite};
use grainfall::islands::{Island, Search};
use grainfall::{Bitmap, CellPos, Edit, MaterialSet, Rect, Shape};
use std::collections::{BTreeSet, HashSet};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_ledge_falls_once_it_is_cut_through,
        water_and_sand_never_anchor,
        named_materials_anchor_and_the_edge_need_not,
        only_pieces_at_the_cut_and_within_reach_are_found,
        islands_match_a_flood_fill_of_the_whole_world,
        lifting_and_placing_moves_the_piece_alone,
        a_placed_piece_throws_up_the_water_under_it,
        a_turned_piece_keeps_its_shape,
        bad_numbers_are_errors_and_far_ones_are_clipped,
    );
}

const CUT: Rect = Rect::new(20, 0, 4, 50);

/// A ledge from the left edge, with a wooden tip, cut at [`CUT`].
fn cut_ledge() -> Bitmap {
    level(
        100,
        100,
        &[(Rect::new(0, 20, 60, 6), STONE), (Rect::new(60, 20, 4, 6), WOOD), (CUT, AIR)],
    )
}

fn sizes(search: &Search, bitmap: &Bitmap, cut: Rect) -> Vec<u64> {
    search.find(bitmap, cut).unwrap().iter().map(Island::cell_count).collect()
}

fn a_ledge_falls_once_it_is_cut_through() {
    let mut ledge = cut_ledge();
    let [slab] = &Search::new().find(&ledge, CUT).unwrap()[..] else { panic!("not one island") };
    assert_eq!((slab.origin(), slab.cell_count()), (CellPos::new(24, 20), 240));
    assert_eq!([(0, 0), (39, 5)].map(|at| slab.cells().material(at)), [STONE, WOOD]);
    assert_eq!(
        slab.outline().chains()[0].points(),
        [[0.0, 0.0], [40.0, 0.0], [40.0, 6.0], [0.0, 6.0], [0.0, 0.0]]
    );
    assert_eq!(slab.outline().triangles().into_iter().map(area).sum::<f64>(), 240.0);

    (0..4).for_each(|i| ledge.set((20 + i, 22 + i % 2), STONE).unwrap());
    assert_eq!(sizes(&Search::new(), &ledge, CUT), [0; 0], "corners hold it");
}

fn water_and_sand_never_anchor() {
    for filler in [WATER, SAND] {
        let mut ledge = cut_ledge();
        ledge.apply(&Edit::paint(ledge.grid().bounds(), filler).only_air()).unwrap();
        assert_eq!(sizes(&Search::new(), &ledge, CUT), [240]);
        assert_eq!(sizes(&Search::new().with_anchors(filler), &ledge, CUT), [240]);
    }
}

fn named_materials_anchor_and_the_edge_need_not() {
    let (ledge, by_wood) = (cut_ledge(), Search::new().with_anchors(WOOD));
    assert_eq!(sizes(&by_wood, &ledge, CUT), [0; 0]);
    assert_eq!(sizes(&by_wood.with_edge_anchors(false), &ledge, CUT), [120]);
}

fn only_pieces_at_the_cut_and_within_reach_are_found() {
    let mut ledge = cut_ledge();
    ledge.apply(&Edit::paint(Rect::new(25, 40, 5, 5), STONE)).unwrap();
    assert_eq!(sizes(&Search::new().with_reach(40), &ledge, CUT), [240]);
    assert_eq!(sizes(&Search::new().with_reach(39), &ledge, CUT), [0; 0]);
    assert_eq!(
        sizes(&Search::new().with_reach(u32::MAX), &ledge, Rect::new(0, 0, 100, 100)),
        [240, 25]
    );
}

fn islands_match_a_flood_fill_of_the_whole_world() {
    let (mut dice, mut islands) = (Dice(5), 0);
    for _ in 0..150 {
        let bitmap = random_level(&mut dice);
        let [width, height] =
            [bitmap.grid().width(), bitmap.grid().height()].map(|side| side as i32);
        let cut = Rect::new(dice.within(0..width), dice.within(0..height), 30, 30);
        let (mut seen, mut expected) = (HashSet::new(), BTreeSet::new());
        for seed in Rect::new(cut.x - 1, cut.y - 1, 32, 32).cells() {
            let (mut piece, mut open) = (BTreeSet::new(), vec![seed]);
            while let Some(CellPos { x, y }) = open.pop() {
                if is_static(&bitmap, x, y) && seen.insert((x, y)) {
                    piece.insert((x, y));
                    open.extend(Rect::new(x - 1, y - 1, 3, 3).cells());
                }
            }
            let inland = |&(x, y): &(i32, i32)| x > 0 && y > 0 && x < width - 1 && y < height - 1;
            if !piece.is_empty() && piece.iter().all(inland) {
                expected.insert(piece);
            }
        }
        let cells = |island: &Island| {
            let (stamp, origin) = (island.cells(), island.origin());
            let all = Rect::new(0, 0, stamp.width(), stamp.height()).cells();
            all.filter(|&at| stamp.material(at) != AIR)
                .map(|at| (origin.x + at.x, origin.y + at.y))
                .collect()
        };
        let found = Search::new().with_reach(200).find(&bitmap, cut).unwrap();
        assert_eq!(found.len(), expected.len());
        assert_eq!(found.iter().map(cells).collect::<BTreeSet<_>>(), expected);
        islands += found.len();
    }
    assert!(islands > 100, "only {islands} islands");
}

fn lifting_and_placing_moves_the_piece_alone() {
    // A ring, with water and a loose block in its hole.
    let paints = [
        (Rect::new(10, 10, 20, 20), STONE),
        (Rect::new(12, 12, 16, 16), WATER),
        (Rect::new(18, 18, 3, 3), STONE),
    ];
    let mut bitmap = level(100, 100, &paints);
    let (start, world) = (bitmap.hash(), bitmap.grid().bounds());
    let ring = Search::new().find(&bitmap, CellPos::new(9, 9)).unwrap().remove(0);
    bitmap.apply(&ring.lift()).unwrap();
    assert_eq!([bitmap.count(world, STONE), bitmap.count(world, WATER)], [9, 247]);
    bitmap.apply(&ring.place([10.2, 9.7], 0.0).unwrap()).unwrap();
    assert_eq!(bitmap.hash(), start);

    bitmap.apply(&Edit::paint(Rect::new(0, 79, 100, 21), WOOD)).unwrap();
    bitmap.apply(&ring.place([50.0, 60.0], 0.0).unwrap()).unwrap();
    assert_eq!(bitmap.count(world, WOOD), 2100, "the ground is not overwritten");
    assert_eq!(bitmap.count(Rect::new(50, 60, 20, 20), STONE), 144 - 20);
}

fn a_placed_piece_throws_up_the_water_under_it() {
    let slab = Search::new().find(&cut_ledge(), CUT).unwrap().remove(0);
    let lake = level(100, 100, &[(Rect::new(0, 52, 100, 48), WATER)]);
    let place = slab.place([10.0, 50.0], 0.0).unwrap();
    let mut filled = lake.clone();
    assert_eq!(filled.apply(&place), Ok(vec![]));
    let water = |bitmap: &Bitmap| bitmap.totals().into_iter().find(|all| all.material == WATER);
    assert_eq!((water(&filled), filled.flying_cells().len()), (water(&lake), 160));
}

fn a_turned_piece_keeps_its_shape() {
    let slab = Search::new().find(&cut_ledge(), CUT).unwrap().remove(0);
    let placed = |angle| {
        let mut bitmap = level(100, 100, &[]);
        bitmap.apply(&slab.place([50.0, 50.0], angle).unwrap()).unwrap();
        bitmap
    };
    let upright =
        level(100, 100, &[(Rect::new(44, 50, 6, 36), STONE), (Rect::new(44, 86, 6, 4), WOOD)]);
    assert_eq!(placed(std::f32::consts::FRAC_PI_2).hash(), upright.hash());
    for angle in (-30..30).map(|tenths| tenths as f32 / 10.0) {
        let bitmap = placed(angle);
        let cells = bitmap.count(bitmap.grid().bounds(), [STONE, WOOD]);
        assert!(cells.abs_diff(240) <= 12, "{cells} cells at {angle}");
        let tip = [38.0 * angle.cos() - 3.0 * angle.sin(), 38.0 * angle.sin() + 3.0 * angle.cos()];
        assert_eq!(
            bitmap.material_at(tip.map(|v| f64::from(v) + 50.0), MaterialSet::ALL),
            Ok(Some(WOOD))
        );
    }
}

fn bad_numbers_are_errors_and_far_ones_are_clipped() {
    let mut ledge = cut_ledge();
    let slab = Search::new().find(&ledge, CUT).unwrap().remove(0);
    assert!(
        slab.place([f64::NAN, 0.0], 0.0).is_err() && slab.place([0.0; 2], f32::INFINITY).is_err()
    );
    assert!(Search::new().find(&ledge, Shape::polygon([(0, 0), (1, 1)])).is_err());
    assert_eq!(sizes(&Search::new(), &ledge, Rect::new(i32::MAX, i32::MIN, 9, 9)), [0; 0]);
    let before = ledge.hash();
    assert!(slab.place([-500.0, 3e9], 0.0).is_err());
    for far in [[1e9, 0.0], [0.0, -1e9], [-500.0, 3e5]] {
        ledge.apply(&slab.place(far, 1e30).unwrap()).unwrap();
    }
    assert_eq!(ledge.hash(), before);
}
