//! When there is no budget left for flight, or no room to land.

use super::{flying, lively, mass_of, thrown, with_budget};
use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::{Stage, spread};
use grainfall::{Edit, MaterialId as Id, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: with_no_budget_cells_follow_the_old_rules, a_spent_budget_loses_nothing);
    cases!(suite.both: an_overfull_tank_sleeps_and_gives_its_surplus_back);
}

fn with_no_budget_cells_follow_the_old_rules() {
    let (block, pool) = (Rect::new(10, 0, 9, 30), Rect::new(40, 9, 20, 40));
    let old =
        Stage::plain(64, 99).edit(Edit::paint(block, Id::SAND)).edit(Edit::paint(pool, Id::WATER));
    let inertia = classic().change("water", |m| m.inertia = true);
    let new = with_budget(Stage::new(64, 99, inertia), 0)
        .edit(thrown(block, Id::SAND, [3.0, -3.0]))
        .edit(Edit::paint(pool, Id::WATER))
        .during(Edit::push(pool, [-3.0, 0.0]), 5..9)
        .during(Edit::blast((30, 60), 30, 0), 20..21);
    assert_eq!(new.run(60).rows(), old.run(60).rows());
    assert_eq!(new.settle(3000).rows(), old.settle(3000).rows());
}

fn a_spent_budget_loses_nothing() {
    let materials = lively().change("stone", |m| m.debris = Some("water".into()));
    let stage = with_budget(Stage::new(100, 80, materials), 75)
        .paint('w', 0, 20, 30, 60)
        .paint('#', 70, 70, 10, 10)
        .during(Edit::blast((75, 75), 9, 0), 10..11);
    assert_eq!(flying(&stage.run(11).0), 75);
    let end = stage.settle(3000);
    assert_eq!((mass_of(&end.0, Id::WATER), flying(&end.0)), (1900.0, 0));
    assert!(spread(&end.depths('w')) <= 1.0);
}

fn an_overfull_tank_sleeps_and_gives_its_surplus_back(backend: &Backend) {
    // Cells in flight crowd together, and the gaps that they leave are filled.
    let inside = Rect::new(24, 4, 16, 16);
    let stage = Stage::plain(64, 48)
        .paint('#', 23, 3, 18, 18)
        .paint('.', 24, 4, 16, 16)
        .during(thrown(inside, Id::WATER, [9.0, 0.0]), 0..6);
    let mut world = backend.world(stage.0);
    world.step(None, 6).unwrap();
    let poured = mass_of(&world.wait_snapshot().unwrap().bitmap, Id::WATER) as usize;
    assert!(poured > 256, "{poured}");

    for _ in 0..20 {
        world.step(None, 50).unwrap();
        world.wait().unwrap();
    }
    let full = world.wait_snapshot().unwrap().bitmap;
    assert!(world.is_settled());
    assert_eq!((mass_of(&full, Id::WATER) as usize, flying(&full)), (poured, poured - 256));
    assert!(
        full.grid()
            .bounds()
            .cells()
            .all(|at| (full.material(at) == Id::WATER) == inside.contains(at))
    );

    world.edit(Edit::carve(Rect::new(24, 20, 16, 1), 0)).unwrap();
    for _ in 0..12 {
        world.step(None, 50).unwrap();
        world.wait().unwrap();
    }
    let end = world.wait_snapshot().unwrap().bitmap;
    assert_eq!((mass_of(&end, Id::WATER) as usize, flying(&end)), (poured, 0));
}
