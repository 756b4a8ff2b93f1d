//! Falling, sliding and flowing in whole cells. The parity tests carry these over to the GPU.

mod bias;
mod viscosity;

use crate::harness::{Backend, Suite, classic};
use crate::sim::pools::tracked;
use crate::sim::stage::{Stage, spread};
use grainfall::{Edit, MaterialId as Id, Rect, ScheduledEdit, Side};

pub fn register(suite: &mut Suite) {
    bias::register(suite);
    viscosity::register(suite);
    cases!(suite.plain:
        runs_of_sixteen_fall_and_rise_whole_from_any_row,
        a_tall_block_opens_few_gaps,
        a_bubble_rises_one_row_a_tick,
        ranks_sort_a_shaft_and_static_cells_stay,
        fire_is_displaced_but_never_moves_itself,
        nothing_slips_through_a_diagonal_wall,
        a_slide_waits_at_most_a_tick_anywhere,
        poured_sand_makes_a_centred_pile_at_45_degrees,
        a_wide_pour_makes_a_cone_and_no_tower,
        flow_distance_is_the_speed_along_a_floor,
        a_drop_keeps_its_heading_and_turns_only_toward_a_drop,
        a_dam_slumps_then_ends_level_and_asleep,
        gas_ends_level_under_a_lid,
        neither_side_is_favoured,
        what_a_stream_displaces_does_not_climb_it,
        a_load_too_light_to_sink_pushes_nothing,
        a_sleeping_pile_falls_when_its_floor_goes,
        displacers_pile_up_and_lie_flat_under_lighter_fluids,
        rank_replaces_the_kinds,
    );
    cases!(suite.both: news_of_a_drop_crosses_any_floor_at_once_and_wakes_only_liquid);
}

fn drawn(rows: &str) -> Stage {
    Stage::drawn(rows, classic())
}

fn runs_of_sixteen_fall_and_rise_whole_from_any_row() {
    for top in 70..102 {
        for (symbol, shift) in [('s', 67), ('w', 67), ('g', -67)] {
            let expected: Vec<_> =
                Rect::new(28, top + shift, 8, 16).cells().map(|at| (at.x, at.y)).collect();
            assert_eq!(
                Stage::plain(64, 200).paint(symbol, 28, top, 8, 16).run(67).cells(symbol),
                expected
            );
        }
        // A run that is the wrong way up does not sort itself in the air.
        let mixed =
            Stage::plain(1, 200).paint('s', 0, top, 1, 8).paint('o', 0, top + 8, 1, 8).run(67);
        assert_eq!((mixed.cells('s')[7], mixed.cells('o')[7]), ((0, top + 74), (0, top + 82)));
    }
}

fn a_tall_block_opens_few_gaps() {
    let cells = Stage::plain(96, 256).paint('s', 32, 2, 32, 64).run(120).cells('s');
    assert_eq!(cells[cells.len() - 1].1, 185);
    assert!(cells[0].1 > 185 - 70, "{:?}", cells[0]);
}

fn a_bubble_rises_one_row_a_tick() {
    for (symbol, y) in [('g', 90), ('o', 79)] {
        let lake = Stage::plain(9, 100).paint('w', 0, 0, 9, 100).paint(symbol, 4, y, 1, 1);
        assert_eq!(lake.run(70).cells(symbol), [(4, y - 70)]);
    }
}

fn ranks_sort_a_shaft_and_static_cells_stay() {
    assert_eq!(drawn("s s w w o o . . g g").settle(100).rows(), "g g . . o o w w s s");
    assert_eq!(drawn("s # . W g").settle(4).rows(), "s # . W g");
}

fn fire_is_displaced_but_never_moves_itself() {
    assert_eq!(drawn(". f .").run(5).rows(), ". f .");
    assert_eq!(drawn("f g").run(1).rows(), "g f");
    let sunk = drawn("s f").run(3);
    assert_eq!((sunk.rows().as_str(), sunk.0.cell((0, 0)).timer), ("f s", 3));
}

fn nothing_slips_through_a_diagonal_wall() {
    for rows in [
        "#sss# .#s#. ..#.. .....",
        "#www# .#w#. ..#.. .....",
        "..... ..#.. .#g#. #ggg#",
        "wsw wsw wsw",
    ] {
        assert_eq!(drawn(rows).settle(10).rows(), rows);
    }
    assert_eq!(drawn("s.s #.# #.#").settle(20).rows(), "... #s# #s#");
}

fn a_slide_waits_at_most_a_tick_anywhere() {
    for (left, top) in (0..34).flat_map(|left| [0, 14, 15, 29, 30, 31, 32].map(|top| (left, top))) {
        for (before, after) in [("s. #.", ".. #s"), (".s .#", ".. s#"), ("#. g.", "#g ..")] {
            let stage = Stage::drawn_at(before, classic(), left, top);
            assert_eq!(stage.run(2).rows_from(left, top), after, "at {left}, {top}");
        }
    }
}

fn poured_sand_makes_a_centred_pile_at_45_degrees() {
    for x in [55, 63, 64] {
        let depths = Stage::plain(128, 64)
            .later('s', Rect::new(x, 0, 1, 1), 0..900)
            .settle(1500)
            .depths('s');
        let centre = (0..).zip(&depths).map(|(i, depth)| i as f32 * depth).sum::<f32>()
            / depths.iter().sum::<f32>();
        assert!(
            (centre - x as f32).abs() < 0.6 && depths[x as usize] >= 28.0,
            "{centre} {depths:?}"
        );
        assert!(depths.windows(2).all(|pair| spread(pair) <= 1.0), "{depths:?}");
    }
}

fn a_wide_pour_makes_a_cone_and_no_tower() {
    let poured = Stage::plain(256, 128).later('s', Rect::new(124, 0, 8, 1), 0..300).run(300);
    let width_at = |row| poured.cells('s').iter().filter(|at| at.1 == row).count();
    assert!(width_at(127) > 50 && width_at(100) > 20, "{} {}", width_at(127), width_at(100));
}

fn flow_distance_is_the_speed_along_a_floor() {
    for distance in [0, 1, 4, 9, 16] {
        let materials = classic().change("water", |water| water.flow_distance = Some(distance));
        let end = Stage::new(1001, 2, materials).paint('w', 500, 1, 1, 1).run(24);
        let at = end.cells('w')[0];
        assert!(
            (18 * distance..=24 * distance).contains(&at.0.abs_diff(500)),
            "{distance}: {at:?}"
        );
        let source = (distance > 0).then_some(if at.0 > 500 { Side::Left } else { Side::Right });
        assert_eq!(end.0.cell(at).flow_source, source);
    }
}

fn a_drop_keeps_its_heading_and_turns_only_toward_a_drop() {
    // It can only start rightward, and rests against the far wall until a hole opens far behind it.
    let shelf = Stage::plain(300, 3).paint('#', 0, 1, 300, 1).paint('w', 0, 0, 1, 1);
    assert_eq!(shelf.settle(100).cells('w'), [(299, 0)]);
    assert_eq!(shelf.later('.', Rect::new(9, 1, 1, 1), 150..151).settle(400).cells('w'), [(0, 2)]);
}

fn news_of_a_drop_crosses_any_floor_at_once_and_wakes_only_liquid(backend: &Backend) {
    // A drop lies against each end wall by tick 10, with its back to where the hole opens.
    let floor = Stage::plain(4000, 8).paint('#', 0, 4, 4000, 4);
    let wet = floor.clone().paint('w', 1, 3, 1, 1).paint('w', 3998, 3, 1, 1);
    let wet = wet.paint('#', 2, 3, 1, 1).paint('#', 3997, 3, 1, 1);
    let wet = wet.later('.', Rect::new(2, 3, 3996, 1), 10..11);
    assert_eq!(wet.run_on(backend, 20).cells('w'), [(0, 3), (3999, 3)]);
    let hole = |stage: Stage| stage.later('.', Rect::new(1500, 4, 4, 2), 20..21);
    let moved = hole(wet).run_on(backend, 26).cells('w');
    assert!(moved[0].0 > 0 && moved[1].0 < 3999, "{moved:?}");
    assert!(hole(floor).run_on(backend, 26).0.is_at_rest());
}

fn a_dam_slumps_then_ends_level_and_asleep() {
    let dam = Stage::plain(256, 128).paint('w', 0, 64, 64, 64);
    let depths = dam.run(150).depths('w');
    assert!(depths[0] <= 48.0 && depths[96..].iter().sum::<f32>() >= 800.0, "{depths:?}");
    assert_eq!(dam.settle(1600).depths('w'), [16.0; 256]);
    assert_eq!(
        spread(&Stage::plain(700, 40).paint('o', 600, 0, 61, 40).settle(4000).depths('o')),
        1.0
    );
}

fn gas_ends_level_under_a_lid() {
    let end = Stage::plain(100, 64).paint('g', 10, 30, 25, 30).settle(1000);
    assert_eq!((spread(&end.depths('g')), end.cells('g')[749].1), (1.0, 7));
}

fn neither_side_is_favoured() {
    for symbol in ['s', 'w', 'g'] {
        let depths = Stage::plain(300, 100).paint(symbol, 130, 20, 40, 60).run(160).depths(symbol);
        let (left, right) = (depths[..150].iter().sum::<f32>(), depths[150..].iter().sum::<f32>());
        assert!((left - right).abs() < 0.06 * (left + right), "{symbol}: {left} against {right}");
    }
}

fn what_a_stream_displaces_does_not_climb_it() {
    let light_sand = classic().change("sand", |sand| sand.rank = Some(3.5));
    let light_gas = classic().change("oil", |oil| oil.rank = Some(0.5));
    let sinking = tracked().change("sand", |sand| sand.displaces = true);
    // The last is upside down: gas streams up into something that lies under the roof.
    for (materials, poured, lake, flipped) in [
        (classic(), Id::SAND, 'w', false),
        (sinking, Id::SAND, 'w', false),
        (classic(), Id::WATER, 'o', false),
        (light_sand, Id::WATER, 's', false),
        (light_gas, Id::GAS, 'o', true),
    ] {
        for x in [40, 46, 47, 48] {
            let (top, spout) = if flipped { (0, 93) } else { (46, 2) };
            let mut stage = Stage::new(96, 96, materials.clone()).paint(lake, 0, top, 96, 50);
            let stream = Edit::paint(Rect::new(x, spout, 2, 1), poured).only_air();
            stage.0.edits.push(ScheduledEdit::new(stream, 0..150));
            for ticks in [80, 120, 160] {
                let rows = stage.run(ticks).cells(lake).into_iter().map(|at| at.1);
                let climbed = rows.map(|y| if flipped { y - 49 } else { 46 - y }).max().unwrap();
                let most = if lake == 's' { 20 } else { 14 };
                assert!(climbed <= most, "{lake} under {poured:?} at {x}: {climbed} rows");
            }
        }
    }
}

fn a_load_too_light_to_sink_pushes_nothing() {
    let materials = classic().change("water", |water| water.displaces = true);
    let stage = Stage::drawn("sss owo", materials.change("sand", |sand| sand.rank = Some(2.5)));
    assert!(stage.settle(20).rows().starts_with("sss"));
}

fn a_sleeping_pile_falls_when_its_floor_goes() {
    let pile = Stage::plain(96, 320).paint('#', 0, 192, 96, 1).paint('s', 0, 0, 96, 192);
    assert!(pile.run(2).0.is_at_rest());
    assert_eq!(
        pile.later('.', Rect::new(0, 192, 96, 1), 50..51).settle(400).cells('s')[0],
        (0, 128)
    );
}

fn displacers_pile_up_and_lie_flat_under_lighter_fluids() {
    let displacing = |name| classic().change(name, |material| material.displaces = true);
    let pile =
        Stage::new(64, 64, displacing("sand")).paint('w', 0, 20, 64, 44).paint('s', 30, 0, 4, 20);
    assert!(pile.settle(1000).depths('s').windows(2).all(|pair| spread(pair) <= 1.0));
    let tank = Stage::new(200, 48, displacing("water"))
        .paint('w', 0, 16, 100, 32)
        .paint('o', 100, 16, 100, 32);
    assert_eq!(tank.settle(4000).depths('w'), [16.0; 200]);
}

fn rank_replaces_the_kinds() {
    let ranked = |name, rank| classic().change(name, |material| material.rank = Some(rank));
    assert_eq!(Stage::drawn("s w o", ranked("sand", 3.5)).settle(20).rows(), "o s w");
    assert_eq!(Stage::drawn("w o", ranked("oil", 4.0)).settle(20).rows(), "w o");
    assert_eq!(Stage::drawn("g.. ...", ranked("gas", 1.5)).settle(20).cells('g')[0].1, 1);
}
