//! No direction is favoured. Blocks repeat every 16 columns, so each test tries every one of them:
//! an average over positions would hide a bias that depends on the position.

use crate::harness::{Suite, classic};
use crate::sim::pools::tracked;
use crate::sim::stage::Stage;
use grainfall::{
    Edit, Kind, Material, MaterialId as Id, MaterialsBuilder, Reaction, Rect, ScheduledEdit,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_steady_stream_splits_evenly_in_every_column,
        a_post_splits_a_drip_evenly_in_every_column,
        a_reaction_favours_no_neighbour_anywhere,
        growth_by_reaction_is_round,
        either_of_two_like_cells_gets_the_first_product,
    );
}

fn a_steady_stream_splits_evenly_in_every_column() {
    let slow = classic().change("oil", |oil| oil.flow_distance = Some(1));
    // Sand would only heap up on a wide block.
    for (materials, id, symbol, half) in [
        (classic(), Id::WATER, 'w', 10),
        (classic(), Id::GAS, 'g', 10),
        (classic(), Id::SAND, 's', 0),
        (slow, Id::OIL, 'o', 10),
        (tracked(), Id::WATER, 'w', 10),
        (tracked(), Id::GAS, 'g', 10),
    ] {
        for (x, gap) in (40..56).flat_map(|x| [(x, 10), (x, 11)]) {
            let (block, spout) = if id == Id::GAS { (0, 77) } else { (gap, 2) };
            let mut stage = Stage::new(2 * x as u32 + 1, 80, materials.clone());
            stage = stage.paint('#', x - half, block, 2 * half as u32 + 1, 80 - gap as u32);
            let stream = Edit::paint(Rect::new(x, spout, 1, 1), id).only_air();
            stage.0.edits.push(ScheduledEdit::new(stream, 0..1200));
            let depths = stage.run(1200).depths(symbol);
            let share = depths[..x as usize].iter().sum::<f32>() / depths.iter().sum::<f32>();
            assert!((0.4..=0.6).contains(&share), "{symbol} at {x}, {gap}: {share} went left");
        }
    }
}

fn a_post_splits_a_drip_evenly_in_every_column() {
    for (x, symbol) in (56..72).flat_map(|x| [(x, 's'), (x, 'w')]) {
        let post = Stage::plain(2 * x as u32 + 1, 64).paint('#', x, 20, 1, 44);
        let drip =
            |stage: Stage, i: u64| stage.later(symbol, Rect::new(x, 0, 1, 1), 5 * i..5 * i + 1);
        let left: f32 =
            (0..400).fold(post, drip).run(2100).depths(symbol)[..x as usize].iter().sum();
        assert!((165.0..235.0).contains(&left), "{symbol} at {x}: {left} of 400 went left");
    }
}

/// Moss turns the wood beside it into `product`.
fn moss(product: &str) -> MaterialsBuilder {
    let mut moss = Material::new("moss", Kind::Static, [0, 170, 0]);
    moss.symbol = Some('m');
    classic().material(moss).reaction(Reaction::new(["moss", "wood"], ["moss", product]))
}

fn a_reaction_favours_no_neighbour_anywhere() {
    for (x, y) in (1..33).flat_map(|x| [(x, 1), (x, 2)]) {
        let stage = Stage::new(34, 4, moss("air")).paint('W', 0, 0, 34, 4).paint('m', x, y, 1, 1);
        let first = |seed| Stage(stage.0.bitmap.clone().with_seed(seed).into()).run(1).cells('.');
        let eaten: Vec<_> = (0..400).flat_map(first).collect();
        let counts = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .map(|side| eaten.iter().filter(|&&at| at == side).count());
        assert!(counts.iter().all(|count| (65..=135).contains(count)), "{x}, {y}: {counts:?}");
    }
}

fn growth_by_reaction_is_round() {
    for (x, y) in [(60, 60), (63, 61), (64, 64), (79, 62)] {
        let wood = Stage::new(141, 131, moss("moss")).paint('W', 0, 0, 141, 131);
        let grown = wood.paint('m', x, y, 1, 1).run(50).cells('m');
        let reach = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(dx, dy)| {
            grown.iter().map(|at| (at.0 - x) * dx + (at.1 - y) * dy).max().unwrap()
        });
        let ratio = (reach[0] + reach[1]) as f32 / (reach[2] + reach[3]) as f32;
        assert!(reach.iter().all(|&reach| reach >= 30), "from {x}, {y}: {reach:?}");
        assert!((0.85..1.18).contains(&ratio), "from {x}, {y}: {reach:?}");
    }
}

fn either_of_two_like_cells_gets_the_first_product() {
    let splits = classic().reaction(Reaction::new(["wood", "wood"], ["stone", "air"]));
    for rows in ["WW", "W W"] {
        let start = Stage::drawn(rows, splits.clone()).0.bitmap;
        let stone = |seed| Stage(start.clone().with_seed(seed).into()).run(1).cells('#');
        let first = (0..400).filter(|&seed| stone(seed) == [(0, 0)]).count();
        assert!((160..240).contains(&first), "{rows}: {first} of 400");
    }
}
