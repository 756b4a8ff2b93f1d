//! Edits that take or give at most some mass.

use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::{Outcome, Stage};
use grainfall::{Amount, CellPos, Edit, MaterialId, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_flask_moves_exactly_what_it_holds);
    cases!(suite.plain: limits_are_named);
}

fn a_flask_moves_exactly_what_it_holds(backend: &Backend) {
    let materials = classic().change("water", |m| m.mass_tracked = true);
    let mut world = backend.world(Stage::drawn("w#.#s w#.#s w#.#s", materials).0);
    let column = |x| Rect::new(x, 0, 1, 3);
    for edit in [
        Edit::take(Rect::new(0, 0, 5, 3), 1.25).replacing(MaterialId::WATER),
        Edit::give(column(2), MaterialId::WATER, 1.25),
        Edit::give(column(2), MaterialId::WATER, 9.0),
        Edit::take(column(4), 1.75),
        Edit::paint(column(4), MaterialId::OIL),
    ] {
        world.edit(edit.reported()).unwrap();
    }
    let end = Outcome(world.wait_snapshot().unwrap().bitmap);
    assert_eq!(
        (end.rows().as_str(), end.depths('w')),
        (".#w#o w#w#o w#w#o", vec![1.75, 0.0, 3.0, 0.0, 0.0])
    );
    let sums = |all: &[Amount]| {
        all.iter().fold((0, 0.0), |sum, one| (sum.0 + one.cells, sum.1 + one.mass))
    };
    let reports = Vec::from_iter(
        world.take_removals().iter().map(|one| [sums(&one.amounts), sums(&one.written)]),
    );
    let none = (0, 0.0);
    assert_eq!(
        reports,
        [
            [(1, 1.25), none],
            [none, (2, 1.25)],
            [none, (1, 1.75)],
            [(1, 1.0), none],
            [(2, 2.0), (3, 3.0)]
        ]
    );
}

fn limits_are_named() {
    let mut world = Backend::Cpu.world(Stage::plain(8, 8).0);
    for (edit, word) in [
        (Edit::take(Rect::new(0, 0, 129, 1), 1.0), "128"),
        (Edit::take(CellPos::new(0, 0), f64::NAN), "0 or more"),
        (Edit::give(CellPos::new(0, 0), MaterialId::SAND, -1.0), "0 or more"),
        (Edit::give(CellPos::new(0, 0), MaterialId::new(99), 1.0), "99"),
    ] {
        let message = world.edit(edit).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}
