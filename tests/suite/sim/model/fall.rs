//! Falling and rising. Each column is cut into lengths of 32, and then again 16 rows higher.

use super::grid::{BLOCK, Grid, HALF, Pos, Way};
use super::material::Movement;
use grainfall::Kind;

pub fn fall_and_rise(grid: &mut Grid) {
    for shift in [0, HALF] {
        for top in (-shift..grid.height).step_by(BLOCK as usize) {
            for x in 0..grid.width {
                sweep(grid, Pos { x, y: top + BLOCK - 1 }, Way::Down);
                sweep(grid, Pos { x, y: top }, Way::Up);
            }
        }
    }
}

/// Meets a run of cells at its leading end, so one cell of air passes through the whole run.
fn sweep(grid: &mut Grid, end: Pos, way: Way) {
    for (swept, at) in (0..BLOCK).zip(end.onward(way.opposite())).skip(1) {
        let ahead = at + way;
        if !swaps_toward(grid, at, way) || grid[at].acted {
            continue;
        }
        // Until half a block is swept, the cell ahead may be part of a run that has yet to move.
        let stays = swept >= HALF && !grid[ahead].acted;
        if grid.material(ahead).kind == Kind::Air || stays {
            grid.swap(at, ahead);
            if grid.material(at).is_mobile() && grid.material(at).way() == way {
                (grid[at].displaced, grid[at].heading) = (true, None);
            }
        }
    }
}

/// Each unstable pair belongs to one sweep: the rising one, unless the upper cell falls.
fn swaps_toward(grid: &Grid, at: Pos, way: Way) -> bool {
    let upper = grid.material(if way == Way::Down { at } else { at + Way::Up });
    let sweep = if upper.kind == Kind::Air { Way::Up } else { upper.way() };
    sweep == way && unstable(grid, at, way)
}

/// Whether a cell and the next one up or down are the wrong way up.
pub fn unstable(grid: &Grid, at: Pos, way: Way) -> bool {
    let (here, ahead) = (grid.material(at), grid.material(at + way));
    let (upper, lower) = if way == Way::Down { (here, ahead) } else { (ahead, here) };
    upper.weight() > lower.weight()
        && (upper.is_mobile() || lower.is_mobile())
        && (upper.kind != Kind::Static && lower.kind != Kind::Static)
}
