//! Fire, ageing, settling and reactions, and the flags that they raise.

use super::stage::Stage;
use crate::harness::{Suite, classic};
use grainfall::{
    ChunkPos, Edit, Kind, Mass, Material, MaterialId, MaterialsBuilder, Reaction, Rect,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        fire_lives_exactly_its_burn_duration,
        fire_lights_top_left_right_then_bottom_anywhere,
        fire_walks_a_plank_one_cell_a_tick,
        fuel_chooses_its_fire_and_fire_its_remains,
        a_lifetime_travels_with_its_cell,
        sand_settles_on_its_nth_still_tick,
        water_puts_fire_out_before_it_spreads_anywhere,
        a_cell_takes_part_in_one_reaction_a_tick,
        a_reactions_chance_is_per_tick_and_follows_the_seed,
        a_tracked_product_keeps_the_mass,
        only_static_changes_dirty_a_collider,
    );
}

fn with(
    name: &str,
    kind: Kind,
    symbol: char,
    change: impl FnOnce(&mut Material),
) -> MaterialsBuilder {
    let mut material = Material::new(name, kind, [1, 2, 3]);
    material.symbol = Some(symbol);
    change(&mut material);
    classic().material(material)
}

fn settling(ticks: u32) -> MaterialsBuilder {
    with("sandstone", Kind::Static, 'S', |_| {}).change("sand", |sand| {
        (sand.settles_to, sand.settle_after_ticks) = (Some("sandstone".into()), Some(ticks));
    })
}

/// Places that put a small drawing across each kind of block edge.
fn places() -> impl Iterator<Item = (i32, i32)> {
    [0, 13, 14, 15, 29, 30, 31, 32]
        .into_iter()
        .flat_map(|left| [0, 29, 30, 31].map(|top| (left, top)))
}

fn fire_lives_exactly_its_burn_duration() {
    for ticks in [1, 40, 256] {
        let stage =
            Stage::drawn(".f.", classic().change("fire", |fire| fire.burn_duration = Some(ticks)));
        let last = stage.run(u64::from(ticks) - 1);
        assert_eq!(
            (last.rows().as_str(), u32::from(last.0.cell((1, 0)).timer)),
            (".f.", ticks - 1)
        );
        assert_eq!(stage.run(ticks.into()).rows(), "...");
    }
}

fn fire_lights_top_left_right_then_bottom_anywhere() {
    for (left, top) in places() {
        let stage = Stage::drawn_at("#W# WfW #W#", classic(), left, top);
        for (ticks, rows) in (1..).zip(["#f# WfW #W#", "#f# ffW #W#", "#f# fff #W#", "#f# fff #f#"])
        {
            assert_eq!(stage.run(ticks).rows_from(left, top), rows, "at {left}, {top}");
        }
    }
}

fn fire_walks_a_plank_one_cell_a_tick() {
    for (start, burning) in [(0, 111..151), (199, 49..89)] {
        let plank = Stage::plain(200, 3).paint('W', 0, 1, 200, 1).paint('f', start, 1, 1, 1);
        assert_eq!(plank.run(150).cells('f'), burning.map(|x| (x, 1)).collect::<Vec<_>>());
    }
}

fn fuel_chooses_its_fire_and_fire_its_remains() {
    let ember = with("ember", Kind::Fire, 'e', |m| {
        (m.burn_duration, m.becomes) = (Some(3), Some("stone".into()))
    });
    let stage =
        Stage::drawn("fWo", ember.change("wood", |wood| wood.burns_as = Some("ember".into())));
    assert_eq!([1, 2, 4, 5].map(|ticks| stage.run(ticks).rows()), ["feo", "fee", "f#e", "f##"]);
}

fn a_lifetime_travels_with_its_cell() {
    let steam = with("steam", Kind::Gas, 'v', |m| {
        (m.lifetime, m.becomes) = (Some(50), Some("water".into()))
    });
    let stage = Stage::new(1, 100, steam).paint('v', 0, 90, 1, 1);
    assert_eq!(stage.run(49).0.cell((0, 41)).timer, 49);
    assert_eq!(stage.run(52).cells('w'), [(0, 43)]);
}

fn sand_settles_on_its_nth_still_tick() {
    for ticks in [1, 30, 256] {
        let stage = Stage::new(3, 50, settling(ticks)).paint('s', 1, 9, 1, 1);
        assert_eq!(stage.run(39 + u64::from(ticks)).cells('s'), [(1, 49)]);
        assert_eq!(stage.run(40 + u64::from(ticks)).cells('S'), [(1, 49)]);
    }
    let disturbed = Stage::drawn("s #", settling(10)).later('.', Rect::new(0, 1, 1, 1), 8..9);
    assert_eq!([18, 19].map(|ticks| disturbed.run(ticks).rows()), [". s", ". S"]);
}

fn water_puts_fire_out_before_it_spreads_anywhere() {
    for (left, top) in places() {
        for (before, after) in
            [("wfW", "..W"), ("Wfw", "W.."), ("w f W", ". . W"), ("W f w", "W . .")]
        {
            assert_eq!(
                Stage::drawn_at(before, classic(), left, top).run(1).rows_from(left, top),
                after
            );
        }
    }
    let off = classic().reaction(Reaction::new(["fire", "water"], ["air", "air"]).with_chance(0.0));
    assert_eq!(Stage::drawn("wfW", off).run(1).rows(), "wff");
}

fn a_cell_takes_part_in_one_reaction_a_tick() {
    for (left, top) in places() {
        let rot = with("rot", Kind::Static, 'r', |_| {})
            .reaction(Reaction::new(["rot", "wood"], ["rot", "air"]));
        let stage = Stage::drawn_at("#W# WrW #W#", rot, left, top);
        assert_eq!(
            [1, 2, 3, 4].map(|ticks| stage.run(ticks).cells('W').len()),
            [3, 2, 1, 0],
            "at {left}, {top}"
        );
    }
}

fn a_reactions_chance_is_per_tick_and_follows_the_seed() {
    let rule = Reaction::new(["wood", "stone"], ["air", "stone"]).with_chance(0.1);
    let stage = Stage::new(2, 4000, classic().reaction(rule))
        .paint('W', 0, 0, 1, 4000)
        .paint('#', 1, 0, 1, 4000);
    let left = stage.run(5).cells('W');
    assert!(left.len().abs_diff((4000.0 * 0.9f32.powi(5)) as usize) < 120, "{}", left.len());
    assert_ne!(Stage(stage.0.bitmap.clone().with_seed(1).into()).run(5).cells('W'), left);
    assert!(stage.settle(400).cells('W').is_empty());
}

fn a_tracked_product_keeps_the_mass() {
    let materials = classic()
        .change("water", |water| water.mass_tracked = true)
        .change("gas", |gas| gas.mass_tracked = true)
        .reaction(Reaction::new(["water", "wood"], ["gas", "wood"]));
    let mass = Mass::new(0.3).unwrap();
    let end = Stage::drawn(".W", materials)
        .edit(Edit::set_mass(Rect::new(0, 0, 1, 1), mass, MaterialId::WATER))
        .run(1);
    assert_eq!((end.rows().as_str(), end.0.cell((0, 0)).mass), ("gW", mass));
}

fn only_static_changes_dirty_a_collider() {
    let chunks =
        |list: &[(i32, i32)]| list.iter().map(|&(x, y)| ChunkPos::new(x, y)).collect::<Vec<_>>();
    let moving =
        Stage::plain(256, 256).paint('#', 0, 180, 256, 4).paint('s', 80, 5, 4, 4).settle(300).0;
    assert_eq!(moving.dirty_chunks().count(), 0);
    assert_eq!(moving.visual_dirty_chunks().collect::<Vec<_>>(), chunks(&[(1, 0), (1, 1), (1, 2)]));

    let stage = Stage::new(200, 140, settling(5))
        .paint('s', 5, 0, 1, 1)
        .paint('W', 140, 5, 4, 1)
        .paint('f', 139, 5, 1, 1);
    let end =
        stage.paint('#', 80, 80, 8, 8).later('.', Rect::new(82, 82, 1, 1), 3..4).settle(300).0;
    assert_eq!(end.dirty_chunks().collect::<Vec<_>>(), chunks(&[(2, 0), (1, 1), (0, 2)]));
}
