//! A partly full cell has its share of a full one's effect. Each test runs a thousand of them.

use super::tracked;
use crate::harness::{Backend, Suite};
use crate::sim::stage::{Outcome, Stage};
use grainfall::{Edit, Mass, MaterialId as Id, MaterialsBuilder, Reaction, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_film_leaves_its_share_however_it_changes, a_film_changes_its_share_of_a_partner);
}

/// A thousand sealed pairs of cells after one tick, the left of each a fifth full of water.
fn pairs(backend: &Backend, materials: MaterialsBuilder, partner: Id, mass: f32) -> Outcome {
    let pair = |stage: Stage, i: i32| {
        let cell = |x, id, mass| {
            let at = Rect::new(i % 50 * 3 + x, i / 50 * 2, 1, 1);
            Edit::paint_with_mass(at, id, Mass::new(mass).unwrap())
        };
        stage.edit(cell(0, Id::WATER, 0.2)).edit(cell(1, partner, mass))
    };
    let walls = Stage::new(150, 40, materials).paint('#', 0, 0, 150, 40);
    (0..1000).fold(walls, pair).run_on(backend, 1)
}

#[track_caller]
fn assert_mass(end: &Outcome, symbol: char, expected: f32) {
    let mass: f32 = end.depths(symbol).iter().sum();
    assert!((mass - expected).abs() < 45.0, "{mass} of {symbol}, not about {expected}");
}

fn a_film_leaves_its_share_however_it_changes(backend: &Backend) {
    let reacts = tracked().reaction(Reaction::new(["water", "wood"], ["sand", "wood"]));
    let decays = tracked()
        .change("water", |water| (water.lifetime, water.becomes) = (Some(1), Some("sand".into())));
    let burns = tracked()
        .change("water", |water| (water.flammable, water.burns_as) = (true, Some("sand".into())))
        .reaction(Reaction::new(["water", "fire"], ["air", "air"]).with_chance(0.0));
    for (materials, partner) in [(reacts, Id::WOOD), (decays, Id::WOOD), (burns, Id::FIRE)] {
        let end = pairs(backend, materials, partner, 1.0);
        assert_eq!(end.cells('w'), []);
        assert_mass(&end, 's', 200.0);
    }
}

fn a_film_changes_its_share_of_a_partner(backend: &Backend) {
    let quench = || tracked().reaction(Reaction::new(["water", "oil"], ["air", "sand"]));
    for mass in [1.0, 0.5] {
        let end = pairs(backend, quench(), Id::OIL, mass);
        assert_mass(&end, 's', 200.0);
        assert_mass(&end, 'o', 1000.0 * mass - 200.0);
    }
    let etch = tracked().reaction(Reaction::new(["water", "wood"], ["water", "air"]));
    let end = pairs(backend, etch, Id::WOOD, 1.0);
    assert_mass(&end, 'W', 800.0);
    assert_eq!(end.0.dirty_chunks().count(), 3);
    // It is the lesser of the two that sets how much reacts.
    assert_mass(&pairs(backend, quench(), Id::OIL, 0.1), 'w', 100.0);
    assert_mass(&pairs(backend, tracked(), Id::FIRE, 1.0), 'f', 800.0);
}
