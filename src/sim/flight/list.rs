//! Lists the tiles that are aloft: those within one of a flyer or a source of unrest.

use super::FlightSolver;

pub fn list(solver: &mut FlightSolver) {
    let near = solver.busy.spread(1);
    solver.busy.clear();
    solver.aloft = vec![Vec::new(); near.down as usize];
    for (column, row) in near.iter() {
        let runs = &mut solver.aloft[row as usize];
        match runs.last_mut().filter(|run| run.end == column) {
            Some(run) => run.end += 1,
            None => runs.push(column..column + 1),
        }
    }
}
