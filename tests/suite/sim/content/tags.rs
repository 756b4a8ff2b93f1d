//! Tags in reactions, and long lifetimes.

use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::Stage;
use grainfall::{Kind, Material, MaterialsBuilder, Reaction};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_tag_stands_for_its_materials_and_the_more_exact_rule_wins,
        a_material_with_the_very_name_comes_first,
        ties_and_unknown_tags_are_named,
    );
    cases!(suite.both: a_lifetime_can_be_minutes);
}

fn tagged() -> MaterialsBuilder {
    let tag = |tag: &'static str| move |m: &mut Material| m.tags = vec![tag.into()];
    classic().change("wood", tag("soft")).change("sand", tag("soft")).change("oil", tag("sour"))
}

fn a_tag_stands_for_its_materials_and_the_more_exact_rule_wins() {
    let eats = tagged().reaction(Reaction::new(["#sour", "#soft"], ["#sour", "stone"]));
    let end = |materials| Stage::drawn("o#o#o W#s##", materials).settle(50).rows();
    assert_eq!(end(eats.clone()), "o#o#o #####");
    let sooner = tagged().reaction(Reaction::new(["oil", "#soft"], ["oil", "stone"]));
    let later = Reaction::new(["#sour", "wood"], ["air", "air"]);
    assert_eq!(end(sooner.reaction(later)), "o#o#o #####");
    let spares = Reaction::new(["wood", "#sour"], ["air", "air"]).with_chance(0.0);
    assert_eq!(end(eats.reaction(spares)), "o#o#o W####");
}

fn a_material_with_the_very_name_comes_first() {
    let odd = Material::new("#soft", Kind::Static, [1; 3]);
    let materials =
        tagged().material(odd).reaction(Reaction::new(["oil", "#soft"], ["air", "air"]));
    assert_eq!(Stage::drawn("o W", materials).settle(50).rows(), "o W");
}

fn ties_and_unknown_tags_are_named() {
    let rule = |a, b| Reaction::new([a, b], ["air", "air"]);
    for (builder, words) in [
        (tagged().reaction(Reaction::new(["#soft"; 2], ["air", "gas"])), ["ties", "itself"]),
        (tagged().reaction(rule("oil", "#hard")), ["tag", "\"hard\""]),
        (tagged().change("gas", |m| m.tags = vec!["#soft".into()]), ["gas", "tags"]),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

fn a_lifetime_can_be_minutes(backend: &Backend) {
    let stage = Stage::drawn("W", classic().change("wood", |m| m.lifetime = Some(4200)));
    let end = stage.run_on(backend, 4199);
    assert_eq!((end.rows().as_str(), end.0.cell((0, 0)).timer), ("W", 4199));
    assert_eq!(Stage(end.0.into()).run_on(backend, 1).rows(), ".");
}
