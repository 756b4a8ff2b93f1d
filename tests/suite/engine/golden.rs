//! Hashes that pin the rules. If one has to change, raise `RULES_VERSION`.

use super::pools::tracked;
use super::stage::Stage;
use crate::harness::{Backend, Suite};
use grainfall::{
    Edit, Kind, Material, MaterialId as Id, Materials, MaterialsBuilder, RULES_VERSION, Reaction,
    Rect,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: golden_soup_with_a_fire, golden_pools_with_every_material_id, golden_lifetimes_and_settling);
}

fn soup(materials: MaterialsBuilder) -> Stage {
    let ingredients =
        [(Id::SAND, 0.2), (Id::WATER, 0.2), (Id::OIL, 0.1), (Id::GAS, 0.1), (Id::STONE, 0.03)];
    let paint = |(salt, (id, share))| Edit::paint(Rect::new(0, 0, 200, 130), id).fill(share, salt);
    (0..).zip(ingredients).map(paint).fold(Stage::new(200, 130, materials), Stage::edit)
}

fn golden_soup_with_a_fire(backend: &Backend) {
    let stage = soup(Materials::builder()).paint('W', 0, 0, 200, 1).later(
        'f',
        Rect::new(0, 0, 1, 1),
        90..91,
    );
    let end = stage.run_on(backend, 200);
    assert_eq!(end.cells('W').len(), 200 - 111, "the fire has walked a cell a tick");
    assert_eq!((RULES_VERSION, end.0.hash().to_string().as_str()), (4, "c9666e47725360a4"));
}

fn golden_pools_with_every_material_id(backend: &Backend) {
    let filler = |i: u8| {
        Material::new(
            format!("m{i}"),
            [Kind::Static, Kind::Sand, Kind::Gas][usize::from(i % 3)],
            [i; 3],
        )
    };
    let materials = (8..=255).map(filler).fold(tracked(), MaterialsBuilder::material);
    let materials = materials.change("water", |water| water.displaces = true);
    let stage = soup(
        materials.reaction(Reaction::new(["m255", "water"], ["m254", "water"]).with_chance(0.05)),
    );
    let stage = stage.edit(Edit::paint(Rect::new(90, 100, 20, 20), Id::new(255)));
    let (start, end) = (stage.0.bitmap.totals(), stage.run_on(backend, 200).0);
    let water = |totals: &[grainfall::Amount]| {
        totals.iter().find(|amount| amount.material == Id::WATER).unwrap().mass
    };
    assert_eq!(water(&end.totals()), water(&start));
    assert!(end.totals().iter().any(|amount| amount.material == Id::new(254)));
    assert_eq!((RULES_VERSION, end.hash().to_string().as_str()), (4, "d0abf7acc3c009b7"));
}

fn golden_lifetimes_and_settling(backend: &Backend) {
    let materials = tracked()
        .change("sand", |m| (m.settles_to, m.settle_after_ticks) = (Some("wood".into()), Some(30)))
        .change("gas", |m| (m.lifetime, m.becomes) = (Some(70), Some("water".into())))
        .change("oil", |m| (m.lifetime, m.becomes) = (Some(90), Some("sand".into())))
        .change("oil", |m| m.decay_chance = Some(0.02));
    let end = soup(materials).run_on(backend, 200);
    assert_eq!(['W', 'o', 'g'].map(|symbol| end.cells(symbol).is_empty()), [false, false, true]);
    assert_eq!((RULES_VERSION, end.0.hash().to_string().as_str()), (4, "4fa760c720525c19"));
}
