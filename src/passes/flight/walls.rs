//! Adds to each node's equation the flow that moving bodies force across its blocked faces.

use super::Air;
use super::nodes::each_run;
use crate::Bitmap;
use crate::rules::Params;
use crate::rules::flight::NODE;

pub fn walls(air: &mut Air, bitmap: &Bitmap, params: Params) {
    let bodies = &bitmap.bodies;
    each_run(
        air.crew,
        &air.aloft,
        air.nodes.pitch,
        &mut air.nodes.equations,
        #[inline(always)]
        |equations, _, [first, j]| {
            for (i, equation) in (first..).zip(equations).filter(|(_, one)| one.gain != 0) {
                let faces = equation.eases.to_le_bytes().into_iter().zip(0..);
                for face in faces.filter(|&(ease, _)| ease == 0).map(|(_, face)| face) {
                    let (axis, way) = (face / 2, face as i32 % 2 * 2 - 1);
                    let wall = (0..=NODE).find_map(|away| {
                        let mut at = [i, j].map(|along| NODE * along - 2);
                        at[axis] += way * away;
                        let body = bodies.placed(bodies.owners.at(at)?.number());
                        Some(body.velocity_at(at, params.number)[axis])
                    });
                    equation.shortfall -= way * wall.unwrap_or(0);
                }
            }
        },
    );
}
