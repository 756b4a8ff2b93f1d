//! Handles bodies and flyers that were parked under other materials, and can no longer be bodies or fly.
//!
//! They stay as they are in the store, and are put right only as they enter a window.

use super::ground::{Ground, Parked};
use crate::base::fixed::ONE;
use crate::sim::flight::constants::SPENT;
use crate::sim::flight::flyers::Flyer;
use crate::sim::window::parked::{ParkedBody, ParkedFlyer};
use crate::{Cell, CellPos, MaterialId, MaterialSet, Materials, Rect};

/// Whether a flyer that is not shown suits a registry. One that only seeks a place to land may hold anything.
pub fn suits(flyer: &Flyer, materials: &Materials) -> bool {
    flyer.is(SPENT) || materials.get(MaterialId(flyer.id)).is_some_and(|one| one.kind.flies())
}

/// The materials that no body can hold.
pub fn unfit_for_bodies(materials: &Materials) -> MaterialSet {
    !materials.statics() & !MaterialSet::from(MaterialId::AIR)
}

impl Parked {
    /// Makes all of it fit to enter a window. Returns the cells that come loose from its bodies there. Those
    /// outside the window go to `staying`, and come loose when their own place enters.
    pub fn loosen(
        &mut self,
        window: Rect,
        materials: &Materials,
        staying: &mut Self,
    ) -> Vec<(CellPos, Cell)> {
        for ParkedFlyer { flyer, .. } in &mut self.flyers {
            if !suits(flyer, materials) {
                flyer.set(SPENT, true);
            }
        }
        let (unfit, mut loose) = (unfit_for_bodies(materials), Vec::new());
        let is_filled = |cells: &[Cell]| cells.iter().any(|cell| cell.material != MaterialId::AIR);
        self.bodies.retain_mut(|body| {
            if !body.cells.words().iter().any(|&word| unfit.contains(MaterialId(word as u8))) {
                return true;
            }
            let mut cells = body.to_cells();
            let mut outside = vec![Cell::default(); cells.len()];
            for ((at, cell), outside) in (0..).zip(&mut cells).zip(&mut outside) {
                if unfit.contains(cell.material) {
                    let middle = [at % body.size[0], at / body.size[0]].map(|n| n as f32 + 0.5);
                    let [x, y] = body.pose.to_world(middle).map(|along| along.floor() as i32);
                    match window.contains((x, y)) {
                        true => loose.push((CellPos::new(x, y), std::mem::take(cell))),
                        false => *outside = std::mem::take(cell),
                    }
                }
            }
            if is_filled(&outside) {
                staying
                    .bodies
                    .push(ParkedBody { cells: ParkedBody::pack(&outside), ..body.clone() });
            }
            body.cells = ParkedBody::pack(&cells);
            is_filled(&cells)
        });
        loose
    }
}

impl Ground {
    /// Puts a cell in its place, or else has it seek the nearest room, as a flyer.
    pub fn land(&mut self, place: CellPos, cell: Cell) {
        if let Some(air) = self.cell_mut(place).filter(|there| there.material == MaterialId::AIR) {
            *air = cell;
            return;
        }
        let mut flyer = Flyer { at: [ONE / 2; 2], flags: SPENT as u8, ..Flyer::default() };
        flyer.hold_cell(cell);
        self.parked.flyers.push(ParkedFlyer { place, flyer });
    }
}
