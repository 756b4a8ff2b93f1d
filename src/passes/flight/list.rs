//! Lists the tiles that are aloft: those within one of a flyer or a source of unrest.

use super::Air;

pub fn list(air: &mut Air) {
    let near = air.busy.spread(1);
    air.busy.clear();
    air.aloft = vec![Vec::new(); near.down as usize];
    for (column, row) in near.iter() {
        let runs = &mut air.aloft[row as usize];
        match runs.last_mut().filter(|run| run.end == column) {
            Some(run) => run.end += 1,
            None => runs.push(column..column + 1),
        }
    }
}
