//! Reactions that need a third neighbour or a direction, that keep colours, or that share a pair.

use super::{BLUE, RED};
use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::Stage;
use grainfall::limits::{MAX_NEARS, MAX_REACTIONS_PER_PAIR};
use grainfall::{
    Direction, Edit, Kind, Mass, Material, MaterialId, MaterialsBuilder, Reaction, Rect, Texture,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        near_is_the_eight_cells_around_the_first_anywhere,
        a_direction_is_seen_from_the_first_anywhere,
        a_pairs_reactions_are_tried_in_order,
        products_can_keep_their_colors,
        a_condition_leaves_a_cells_timer_and_mass_alone,
    );
    cases!(suite.plain:
        a_wall_is_not_air,
        a_pair_sleeps_until_what_it_needs_comes_near,
        too_many_reactions_or_nears_are_refused,
    );
}

/// With static materials that go by their symbols.
fn lettered() -> MaterialsBuilder {
    "abcdexyz".chars().fold(classic(), |all, letter| {
        let mut material = Material::new(letter, Kind::Static, [1; 3]);
        material.symbol = Some(letter);
        all.material(material)
    })
}

/// Places 5 apart, which between them lie at every offset from a block's edges.
fn places() -> impl Iterator<Item = (i32, i32)> {
    (0..32 * 32).map(|i| (2 + i % 32 * 5, 2 + i / 32 * 5))
}

const SIDES: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

fn near_is_the_eight_cells_around_the_first_anywhere(backend: &Backend) {
    let rule = Reaction::new(["a", "b"], ["x", "b"]).with_near("c");
    let (mut stage, mut expected) = (Stage::new(162, 162, lettered().reaction(rule)), Vec::new());
    for (i, (x, y)) in (0..).zip(places()) {
        // The third is among the 5×5 cells around the first, and so is often near only the second.
        let (partner, third) = (SIDES[i as usize % 7 % 4], (i % 5 - 2, i / 5 % 5 - 2));
        stage = stage.paint('c', x + third.0, y + third.1, 1, 1);
        stage = stage.paint('a', x, y, 1, 1).paint('b', x + partner.0, y + partner.1, 1, 1);
        if third.0.abs().max(third.1.abs()) == 1 && third != partner {
            expected.push((x, y));
        }
    }
    let mut changed = stage.run_on(backend, 1).cells('x');
    changed.sort_by_key(|&(x, y)| (y, x));
    assert!(expected.len() > 200);
    assert_eq!(changed, expected);
}

fn a_direction_is_seen_from_the_first_anywhere(backend: &Backend) {
    let ways = [(Direction::Up, "x"), (Direction::Down, "y"), (Direction::Side, "z")];
    let materials = ways.into_iter().fold(lettered(), |all, (way, product)| {
        all.reaction(Reaction::new(["b", "a"], [product, "e"]).with_direction(way))
    });
    // Of two cells of one material, the direction says which is the first.
    let alike = Reaction::new(["c", "c"], ["x", "e"]).with_direction(Direction::Up);
    let mut stage = Stage::new(162, 162, materials.reaction(alike));
    let cases = || (0..).zip(places()).map(|(i, at)| (at, i % 7));
    for ((x, y), case) in cases() {
        let ([first, second], side) =
            (if case < 4 { ['b', 'a'] } else { ['c'; 2] }, SIDES[case % 4]);
        stage = stage.paint(first, x, y, 1, 1).paint(second, x + side.0, y + side.1, 1, 1);
    }
    let end = stage.run_on(backend, 1).0;
    for (at, case) in cases() {
        let name = &end.materials().get(end.material(at)).unwrap().name;
        assert_eq!(name, ["x", "y", "z", "z", "x", "e", "c"][case], "at {at:?}");
    }
}

fn a_pairs_reactions_are_tried_in_order(backend: &Backend) {
    let makes = |product| Reaction::new(["a", "b"], [product, "air"]);
    let rules = [
        makes("e").with_near("c"),
        makes("x").with_chance(0.5),
        Reaction::new(["b", "a"], ["air", "y"]).with_chance(0.5),
        makes("z"),
    ];
    let materials = rules.into_iter().fold(lettered(), MaterialsBuilder::reaction);
    let stage = Stage::new(2000, 2, materials).paint('a', 0, 0, 2000, 1).paint('b', 0, 1, 2000, 1);
    let end = stage.run_on(backend, 1);
    let counts = ['a', 'e', 'x', 'y', 'z'].map(|symbol| end.cells(symbol).len());
    assert_eq!(counts[..2], [0, 0]);
    let is_close = |(count, mean): (&usize, usize)| count.abs_diff(mean) < 70;
    assert!(counts[2..].iter().zip([1000, 500, 500]).all(is_close), "{counts:?}");
}

fn products_can_keep_their_colors(backend: &Backend) {
    let blue = Texture::from_fn(1, 1, |_| Some(BLUE)).unwrap();
    let materials = lettered()
        .change("x", |x| x.texture = Some(blue))
        .reaction(Reaction::new(["a", "b"], ["x", "air"]).keeping_color())
        .reaction(Reaction::new(["c", "d"], ["x", "y"]));
    let stage =
        Stage::drawn("a.c.a b.d.b", materials).edit(Edit::stain(Rect::new(0, 0, 3, 2), RED));
    let end = stage.run_on(backend, 1);
    assert_eq!(end.rows(), "x.x.x ..y..");
    let colors = [(0, 0), (0, 1), (2, 0), (2, 1), (4, 0)].map(|at| end.0.color(at));
    assert_eq!(colors, [Some(RED), None, Some(BLUE), None, Some(BLUE)]);
}

fn a_condition_leaves_a_cells_timer_and_mass_alone(backend: &Backend) {
    let ageing = lettered().change("water", |m| (m.lifetime, m.mass_tracked) = (Some(500), true));
    let never = |near| {
        Reaction::new(["water", "a"], ["x", "x"]).with_near(near).with_direction(Direction::Up)
    };
    let sensing =
        ["a", "b", "c"].map(never).into_iter().fold(ageing.clone(), MaterialsBuilder::reaction);
    let [plain, sensed] = [ageing, sensing].map(|materials| {
        let half = Edit::paint_with_mass(
            Rect::new(1, 1, 1, 1),
            MaterialId::WATER,
            Mass::new(0.5).unwrap(),
        );
        Stage::drawn("bbb a.c aaa", materials).edit(half).run_on(backend, 300).0
    });
    assert_eq!((sensed.cell((1, 1)).timer, sensed.cell((1, 1))), (300, plain.cell((1, 1))));
    assert_eq!(sensed.hash(), plain.hash());
}

fn a_wall_is_not_air() {
    let materials = lettered().reaction(Reaction::new(["a", "b"], ["x", "b"]).with_near("air"));
    assert_eq!(Stage::drawn("abba. abbbb", materials).settle(20).rows(), "abbx. abbbb");
}

fn a_pair_sleeps_until_what_it_needs_comes_near() {
    let materials = lettered().reaction(Reaction::new(["a", "b"], ["x", "b"]).with_near("wood"));
    let stage = Stage::new(96, 96, materials).paint('a', 31, 31, 1, 1).paint('b', 30, 31, 1, 1);
    let mut world = Backend::Cpu.world(stage.0);
    world.step(None, 10).unwrap();
    assert!(world.is_settled());
    world.edit(Edit::paint(Rect::new(32, 32, 1, 1), MaterialId::WOOD)).unwrap();
    world.step(None, 1).unwrap();
    assert_eq!(Some(world.mirror().material((31, 31))), world.materials().id("x"));
}

fn too_many_reactions_or_nears_are_refused() {
    let rule = || Reaction::new(["a", "b"], ["x", "b"]);
    let chain = |length| (0..length).fold(lettered(), |all, _| all.reaction(rule())).build();
    let nears = |count| {
        let names = ["a", "b", "c", "d"].into_iter().take(count);
        names.fold(lettered(), |all, near| all.reaction(rule().with_near(near))).build()
    };
    assert!(chain(MAX_REACTIONS_PER_PAIR).is_ok() && nears(MAX_NEARS).is_ok());
    let refused =
        [(chain(MAX_REACTIONS_PER_PAIR + 1), "at most 16"), (nears(MAX_NEARS + 1), "at most 3")];
    for (built, limit) in refused {
        assert!(built.unwrap_err().to_string().contains(limit));
    }
}
