//! The bitmap's operations, edits and shapes, and what bad input gets.

use crate::harness::{Dice, Suite, classic};
use crate::sim::pools::tracked;
use crate::sim::stage::{Outcome, Stage};
use grainfall::{
    Bitmap, Cell, CellPos, ChunkPos, Edit, Error, Grid, Kind, Mass, Material, MaterialId as Id,
    Reaction, Rect, Shape, Stamp,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        chunks_cover_the_world_and_locate_any_cell,
        a_write_flags_its_own_chunk_and_only_if_it_changes,
        a_mass_is_written_as_the_material_allows,
        shapes_cover_the_cells_that_they_promise,
        lines_have_no_gaps_and_no_direction,
        carving_respects_hardness_and_filters,
        stamps_and_masks_leave_their_air_alone,
        bad_edits_change_nothing,
        bad_definitions_name_the_entry_and_the_key,
        the_hash_follows_the_cells_alone,
    );
}

fn covered(shape: impl Into<Shape>) -> Vec<(i32, i32)> {
    Outcome(Stage::plain(70, 70).edit(Edit::paint(shape, Id::STONE)).0.bitmap).cells('#')
}

fn chunks_cover_the_world_and_locate_any_cell() {
    let grid = Grid::new(25, 11).unwrap().with_chunk_size(10).unwrap();
    assert_eq!(
        grid.chunks().map(|c| (c.x, c.y)).collect::<Vec<_>>(),
        [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)]
    );
    assert!(grid.chunks().is_sorted());
    assert_eq!(grid.chunk_rect(ChunkPos::new(2, 1)), Rect::new(20, 10, 5, 1));
    assert_eq!(grid.locate((-1, 47)), (ChunkPos::new(-1, 4), CellPos::new(9, 7)));
    for bad in [
        Grid::new(0, 1),
        Grid::new(1, 32_769),
        Grid::new(32_768, 32_768),
        grid.with_chunk_size(1025),
    ] {
        assert!(matches!(bad, Err(Error::OutOfRange { .. })), "{bad:?}");
    }
}

fn a_write_flags_its_own_chunk_and_only_if_it_changes() {
    let mut bitmap = Stage::drawn("f", classic()).run(5).0;
    bitmap.set((0, 0), Id::FIRE).unwrap();
    assert_eq!((bitmap.cell((0, 0)).timer, bitmap.visual_dirty_chunks().count()), (5, 0));
    bitmap.set((0, 0), Id::SAND).unwrap();
    assert_eq!(bitmap.cell((0, 0)).timer, 0);

    let mut bitmap = Stage::plain(200, 100).run(0).0;
    bitmap.wake((-1, 0));
    assert!(bitmap.is_at_rest());
    bitmap.set((63, 64), Id::SAND).unwrap();
    bitmap.set((64, 63), Id::STONE).unwrap();
    assert!(bitmap.awake_tiles().any(|tile| tile.contains((63, 65))));
    assert_eq!(bitmap.dirty_chunks().collect::<Vec<_>>(), [ChunkPos::new(1, 0)]);
    bitmap.clear_dirty(ChunkPos::new(1, 0));
    bitmap.clear_visual_dirty(ChunkPos::new(-1, 900));
    assert_eq!((bitmap.take_dirty_chunks().len(), bitmap.take_visual_dirty_chunks().len()), (0, 2));
    assert_eq!(bitmap.cell((200, 0)), Cell::default());
    assert!(matches!(bitmap.set((200, 0), Id::SAND), Err(Error::OutsideWorld { .. })));
    assert_eq!(bitmap.set((0, 0), Id::new(8)), Err(Error::UnregisteredId(Id::new(8))));
}

fn a_mass_is_written_as_the_material_allows() {
    let mut bitmap = Stage::drawn(".os#", tracked()).0.bitmap;
    for (x, mass) in [(0, 1e-9), (1, 1.02), (2, 0.5), (3, -1.0)] {
        bitmap.set_mass((x, 0), Mass::new(mass).unwrap(), Id::WATER).unwrap();
    }
    let cells = [0, 1, 2, 3]
        .map(|x| bitmap.cell((x, 0)))
        .map(|cell| (cell.material, cell.mass.to_f32() * 4096.0));
    assert_eq!(cells, [(Id::WATER, 1.0), (Id::OIL, 4178.0), (Id::SAND, 4096.0), (Id::AIR, 0.0)]);
    assert!(
        [1.021, f32::NAN, f32::INFINITY, f32::NEG_INFINITY]
            .into_iter()
            .all(|mass| Mass::new(mass).is_err())
    );
}

fn shapes_cover_the_cells_that_they_promise() {
    let all = || Rect::new(0, 0, 70, 70).cells().map(|at| (at.x, at.y));
    for (x, y, radius) in [(30, 33, 0), (30, 33, 28), (-5, 68, 13)] {
        let expected: Vec<_> =
            all().filter(|at| (at.0 - x).pow(2) + (at.1 - y).pow(2) <= radius * radius).collect();
        assert_eq!(covered(Shape::circle((x, y), radius as u32)), expected);
    }
    assert_eq!(
        covered(Shape::polygon([(5, 5), (15, 5), (15, 15), (5, 15)])),
        covered(Rect::new(5, 5, 10, 10))
    );
    let ring = [(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (6, 3), (6, 6), (3, 6), (3, 3)];
    assert_eq!(covered(Shape::polygon(ring)).len(), 81 - 9);
    let halves = [[(0, 0), (41, 0), (0, 23)], [(41, 23), (41, 0), (0, 23)]]
        .map(|corners| covered(Shape::polygon(corners)));
    assert_eq!(halves[0].len() + halves[1].len(), 41 * 23);

    const FAR: i32 = 1_000_000_000;
    assert_eq!(covered(Shape::line((-FAR, FAR), (FAR, -FAR), FAR as u32)).len(), 4900);
    assert_eq!(covered(Shape::polygon([(-FAR, -FAR), (FAR, -FAR), (0, FAR)])).len(), 4900);
    assert_eq!(covered(Rect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX)).len(), 4900);
    assert_eq!(covered(Rect::new(i32::MAX, 0, u32::MAX, 9)), []);
}

fn lines_have_no_gaps_and_no_direction() {
    let mut dice = Dice(1);
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| (dice.within(8..62), dice.within(8..62)));
        let thin = covered(Shape::line(from, to, 0));
        assert_eq!(thin, covered(Shape::line(to, from, 0)));
        // The fewest cells that join the ends by their sides.
        assert_eq!(
            thin.len() as u32,
            from.0.abs_diff(to.0) + from.1.abs_diff(to.1) + 1,
            "{from:?} {to:?}"
        );
        let neighbours = |a: (i32, i32)| {
            thin.iter().filter(|b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1).count()
        };
        assert!(
            thin.iter()
                .all(|&at| neighbours(at) == usize::from(at != from) + usize::from(at != to))
        );
        let thick = covered(Shape::line(from, to, 5));
        assert!(
            [from, to]
                .iter()
                .flat_map(|&end| covered(Shape::circle(end, 5)))
                .all(|at| thick.contains(&at))
        );
    }
}

fn carving_respects_hardness_and_filters() {
    let stage = Stage::drawn("#Ws.", classic().change("stone", |stone| stone.hardness = 50));
    let (all, after) =
        (Rect::new(0, 0, 4, 1), |edit| Outcome(stage.clone().edit(edit).0.bitmap).rows());
    assert_eq!(after(Edit::carve(all, 49)), "#...");
    assert_eq!(after(Edit::carve(all, 50)), "....");
    assert_eq!(after(Edit::paint(all, Id::OIL)), "oooo");
    assert_eq!(after(Edit::paint(all, Id::OIL).only_air()), "#Wso");
    assert_eq!(
        after(Edit::paint(all, Id::OIL).replacing([Id::STONE, Id::SAND]).with_power(1)),
        "#Wo."
    );
    let removed = stage.0.bitmap.clone().apply(&Edit::paint(all, Id::SAND)).unwrap();
    assert_eq!(
        removed.iter().map(|amount| (amount.material, amount.cells)).collect::<Vec<_>>(),
        [(Id::STONE, 1), (Id::WOOD, 1)]
    );
}

fn stamps_and_masks_leave_their_air_alone() {
    let stamp = Stage::drawn("s. .W", classic()).0.bitmap.copy(Rect::new(0, 0, 2, 2)).unwrap();
    let after = |edit| Outcome(Stage::drawn("### ###", classic()).edit(edit).0.bitmap).rows();
    assert_eq!(after(Edit::stamp((1, 0), stamp.clone())), "#s# ##W");
    assert_eq!(after(Edit::stamp((-1, -1), stamp.clone())), "W## ###");
    assert_eq!(after(Edit::carve(Shape::mask((0, 0), stamp), 0)), ".## #.#");
}

fn bad_edits_change_nothing() {
    let mut bitmap = Stage::plain(9, 9).0.bitmap;
    for edit in [
        Edit::paint(Shape::polygon((0..4097).map(|i| (i % 9, i % 7))), Id::STONE),
        Edit::paint(Shape::polygon([(0, 0), (5, 5)]), Id::STONE),
        Edit::paint(Shape::circle((0, 0), u32::MAX), Id::STONE),
        Edit::paint(Shape::line((0, 0), (i32::MIN, 0), 1), Id::STONE),
        Edit::paint(Rect::new(0, 0, 9, 9), Id::STONE).fill(f64::NAN, 0),
        Edit::stamp((0, 0), Stamp::from_fn(9, 9, |at| Id::new(at.x as u8)).unwrap()),
    ] {
        assert!(bitmap.apply(&edit).is_err() && bitmap.totals().is_empty(), "{edit:?}");
    }
    assert!(
        Stamp::from_fn(4096, 4096, |_| Id::STONE).is_err()
            && CellPos::containing([0.0, f64::NAN]).is_err()
    );
}

fn bad_definitions_name_the_entry_and_the_key() {
    let changed = |name, change: fn(&mut Material)| classic().change(name, change);
    let rule = |between, chance| Reaction::new(between, ["air", "air"]).with_chance(chance);
    let many = (0..249).map(|i| Material::new(format!("m{i}"), Kind::Static, [0; 3]));
    for (builder, words) in [
        (changed("water", |m| m.flow_distance = Some(17)), ["water", "flow_distance is 17", "16"]),
        (changed("sand", |m| m.mass_tracked = true), ["sand", "mass_tracked", "liquids"]),
        (
            changed("sand", |m| m.settles_to = Some("stone".into())),
            ["sand", "needs", "settle_after_ticks"],
        ),
        (changed("gas", |m| m.viscosity = Some(0.5)), ["gas", "viscosity", "liquids"]),
        (changed("oil", |m| m.viscosity = Some(f64::NAN)), ["oil", "viscosity", "0 to 1"]),
        (changed("oil", |m| m.symbol = Some('w')), ["oil", "symbol", "water"]),
        (changed("oil", |m| m.rank = Some(3.25)), ["oil", "3.25", "tenths"]),
        (changed("fire", |m| m.becomes = Some("smoke".into())), ["fire", "unknown", "smoke"]),
        (classic().reaction(rule(["oil", "acid"], 1.0)), ["oil", "unknown", "acid"]),
        (classic().reaction(rule(["oil", "gas"], 1.5)), ["oil", "chance", "1.5"]),
        (classic().reaction(rule(["oil", "gas"], 1.0).with_near("acid")), ["oil", "near", "acid"]),
        (many.fold(classic(), |all, material| all.material(material)), ["m248", "at most", "255"]),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

fn the_hash_follows_the_cells_alone() {
    let ledge = Stage::plain(100, 50).paint('#', 10, 30, 70, 2);
    let hash = ledge.clone().paint('s', 40, 29, 1, 1).0.bitmap.hash();
    assert_eq!(ledge.clone().paint('s', 40, 0, 1, 1).settle(99).0.hash(), hash);
    assert_ne!(ledge.paint('s', 41, 29, 1, 1).0.bitmap.hash(), hash);

    let mut other = Bitmap::new(
        Grid::new(100, 50).unwrap().with_chunk_size(7).unwrap(),
        tracked().build().unwrap(),
    );
    other.apply(&Edit::paint(Rect::new(10, 30, 70, 2), Id::STONE)).unwrap();
    other.set((40, 29), Id::SAND).unwrap();
    assert_eq!(other.hash(), hash);
}
