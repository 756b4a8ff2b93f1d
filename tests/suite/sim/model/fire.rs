//! Fire, and the timers: burning out, decay and settling.

use super::chance::{Chance, Purpose};
use super::grid::{Grid, Pos, Way};
use grainfall::Kind;

/// The order in which a fire looks for fuel.
const SEARCH: [Way; 4] = [Way::Up, Way::Left, Way::Right, Way::Down];

/// Every fire chooses before any cell changes, so none sees another's work.
pub fn spread(grid: &mut Grid) {
    let fuel = grid.positions().filter(|&at| grid.material(at).flammable);
    let lit: Vec<_> = fuel.filter_map(|at| Some((at, lit_as(grid, at)?))).collect();
    for (at, name) in lit {
        grid.turn_into(at, &name);
    }
}

/// What a cell becomes, if it is lit. Of several fires, the one that finds it soonest lights it.
fn lit_as(grid: &Grid, at: Pos) -> Option<String> {
    let mut neighbours = SEARCH.into_iter().map(|way| at + way.opposite());
    let fire = neighbours.find(|&fire| fuel_of(grid, fire) == Some(at))?;
    Some(grid.material(at).burns_as.as_ref().unwrap_or(&grid.material(fire).name).clone())
}

/// The one cell that a fire lights.
fn fuel_of(grid: &Grid, fire: Pos) -> Option<Pos> {
    if grid.material(fire).kind != Kind::Fire || grid[fire].acted {
        return None;
    }
    SEARCH.into_iter().map(|way| fire + way).find(|&at| grid.material(at).flammable)
}

pub fn age(grid: &mut Grid, chance: Chance) {
    for at in grid.positions() {
        let material = grid.material(at);
        let Some(life) = material.burn_duration.or(material.lifetime) else { continue };
        if grid[at].acted {
            continue;
        }
        if grid[at].timer + 1 < life {
            grid[at].timer += 1;
        } else if chance.of(Purpose::Decay).happens(at, material.decay_chance.unwrap_or(1.0)) {
            let remains = material.becomes.clone().unwrap_or("air".into());
            grid.turn_into(at, &remains);
        }
    }
}

pub fn settle(grid: &mut Grid) {
    for at in grid.positions() {
        let material = grid.material(at);
        let Some(ticks) = material.settle_after_ticks else { continue };
        if grid[at].acted {
            grid[at].timer = 0;
        } else if grid[at].timer + 1 < ticks {
            grid[at].timer += 1;
        } else {
            let settled = material.settles_to.clone().unwrap();
            grid.turn_into(at, &settled);
        }
    }
}
