//! Open edges.

use crate::harness::{Backend, Suite};
use crate::sim::flight::lively;
use crate::sim::stage::Stage;
use grainfall::bodies::BodyId;
use grainfall::{Amount, CellPos, Edges, Edit, MaterialId, Rect, Stamp};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: things_leave_by_an_open_edge_and_by_no_other, a_body_is_lost_only_beyond_an_open_edge);
    cases!(suite.plain: a_lake_runs_out_at_an_open_side);
}

fn opened(mut stage: Stage, edges: Edges) -> Stage {
    stage.0.bitmap = stage.0.bitmap.with_open_edges(edges);
    stage
}

fn masses(amounts: Vec<Amount>) -> Vec<(MaterialId, f64)> {
    amounts.iter().map(|amount| (amount.material, amount.mass)).collect()
}

fn things_leave_by_an_open_edge_and_by_no_other(backend: &Backend) {
    let thrown = Edit::paint(Rect::new(50, 10, 2, 2), MaterialId::OIL).with_velocity([9.0, 0.0]);
    let stage = Stage::plain(67, 45)
        .paint('s', 20, 5, 5, 5)
        .paint('g', 8, 30, 3, 3)
        .paint('#', 15, 0, 1, 9);
    for (edge, lost) in [
        (Edges::BOTTOM, vec![(MaterialId::SAND, 25.0), (MaterialId::OIL, 4.0)]),
        (Edges::TOP, vec![(MaterialId::GAS, 9.0)]),
        (Edges::RIGHT, vec![(MaterialId::OIL, 4.0)]),
        (Edges::NONE, vec![]),
    ] {
        let end = opened(stage.clone().edit(thrown.clone()), edge).run_on(backend, 200).0;
        assert_eq!(masses(end.lost()), lost, "{edge:?}");
        assert_eq!(end.totals().len(), 4 - lost.len(), "{edge:?}");
    }
}

fn a_lake_runs_out_at_an_open_side() {
    let stage = opened(Stage::new(96, 64, lively()).paint('w', 0, 24, 96, 40), Edges::LEFT);
    let end = stage.settle(20_000).0;
    let [lost, left] =
        [end.lost(), end.totals()].map(|all| all.iter().map(|one| one.mass).sum::<f64>());
    assert!(lost + left == 96.0 * 40.0 && left < 96.0, "{lost} and {left}");
}

fn a_body_is_lost_only_beyond_an_open_edge(backend: &Backend) {
    let mut stage = opened(Stage::plain(40, 40), Edges::BOTTOM);
    for (body, at) in (0..).map(BodyId::new).zip([(5, 5), (5, 200), (200, 5)]) {
        let cells = Stamp::from_fn(40, 3, |_| MaterialId::WOOD).unwrap();
        stage = stage
            .edit(Edit::add_body(body, cells, CellPos::from(at)))
            .during(Edit::remove_body(body), 1..2);
    }
    assert_eq!(masses(stage.run_on(backend, 2).0.lost()), [(MaterialId::WOOD, 120.0)]);
}
