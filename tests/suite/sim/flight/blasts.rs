//! Blasts, and materials that explode.

use super::{flying, mass_of};
use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::{Outcome, Stage};
use grainfall::{Edit, Explosion, Kind, Material, MaterialId as Id, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_blast_breaks_what_it_can_and_reports_it,
        one_explosion_sets_off_the_next_within_its_reach,
    );
    cases!(suite.plain:
        a_harder_wall_shields_even_on_a_diagonal,
        a_buried_blast_throws_toward_the_open_side,
    );
}

fn a_blast_breaks_what_it_can_and_reports_it(backend: &Backend) {
    let materials =
        classic().change("stone", |m| (m.hardness, m.debris) = (40, Some("sand".into())));
    // A circle of radius 10 has 317 cells: 21 in its middle row, and 148 to either side.
    let stage = Stage::new(96, 96, materials).paint('W', 0, 20, 96, 12).paint('#', 0, 32, 96, 64);
    let mut world = backend.world(stage.0.clone());
    for (power, stone) in [(40, 169), (39, 0)] {
        world.restore(stage.0.clone()).unwrap();
        world.take_dirty_chunks();
        world
            .edit(Edit::blast((32, if stone == 0 { 31 } else { 32 }), 10, power).reported())
            .unwrap();
        assert_eq!(world.mirror().material((32, 25)), Id::AIR, "the mirror shows it at once");
        let now = world.wait_snapshot().unwrap().bitmap;
        let broken =
            Vec::from_iter(world.take_removals()[0].amounts.iter().map(|a| (a.material, a.cells)));
        match stone {
            0 => assert_eq!(broken, [(Id::WOOD, 169)]),
            _ => assert_eq!(broken, [(Id::STONE, 169), (Id::WOOD, 148)]),
        }
        assert_eq!((flying(&now), world.take_dirty_chunks().len()), (stone, 1));
        world.step(None, 150).unwrap();
        let end = world.wait_snapshot().unwrap().bitmap;
        let left = (mass_of(&end, Id::SAND) as usize, mass_of(&end, Id::STONE) as usize);
        assert_eq!((left, flying(&end)), ((stone, 96 * 64 - stone), 0));
    }
}

fn a_harder_wall_shields_even_on_a_diagonal() {
    let materials = classic().change("stone", |m| m.hardness = 9);
    for (behind, centre) in [('W', (30, 34)), ('s', (20, 21)), ('W', (5, 50))] {
        let mut stage = Stage::new(64, 64, materials.clone()).paint(behind, 0, 0, 64, 64);
        (0..64).for_each(|at| stage.0.bitmap.set((at, at), Id::STONE).unwrap());
        let end = stage.edit(Edit::blast(centre, 90, 8)).run(0);
        for at in Rect::new(0, 0, 64, 64).cells() {
            let struck = end.0.cell(at).flying || end.0.material(at) == Id::AIR;
            assert!(!struck || at.x < at.y, "{at:?} from {centre:?}");
            assert!(struck || at.x + 1 >= at.y, "{at:?} from {centre:?}");
        }
    }
}

fn a_buried_blast_throws_toward_the_open_side() {
    let stage =
        Stage::plain(200, 200).paint('s', 0, 150, 200, 50).edit(Edit::blast((100, 158), 16, 0));
    let rising = stage.0.bitmap.flying_cells().filter(|one| one.velocity.y < 0.0).count();
    assert!(3 * rising > 2 * flying(&stage.0.bitmap), "{rising}");
    let high = stage.run(25).cells('s').into_iter().filter(|&(_, y)| y < 120);
    let (left, right): (Vec<_>, Vec<_>) = high.partition(|&(x, _)| x < 100);
    assert!(left.len() > 50 && right.len() > 50, "{} and {}", left.len(), right.len());
    assert_eq!(stage.settle(1000).cells('s').len(), 200 * 50);
}

fn one_explosion_sets_off_the_next_within_its_reach(backend: &Backend) {
    let mut charge = Material::new("charge", Kind::Static, [200, 0, 0]);
    (charge.symbol, charge.explodes) = (Some('c'), Some(Explosion::new(12, 5)));
    let materials = classic().change("stone", |m| m.hardness = 5).material(charge);
    let stage = Stage::new(128, 40, materials).paint('#', 0, 0, 128, 40);
    // Blocks 10 cells apart, and a last one out of reach.
    let stage = [20, 32, 44, 56, 100].into_iter().fold(stage, |s, x| s.paint('c', x, 20, 2, 2));
    let charges = |end: &Outcome| end.cells('c').into_iter().map(|(x, _)| x).min();
    assert_eq!(charges(&stage.run(30)), Some(20));
    let end = stage.later('f', Rect::new(19, 20, 1, 1), 3..4).run_on(backend, 30);
    assert_eq!(charges(&end), Some(100));
    let stone = [(44, 12), (64, 20), (44, 5), (75, 20)].map(|at| end.0.material(at) == Id::STONE);
    assert_eq!(stone, [false, false, true, true]);
}
