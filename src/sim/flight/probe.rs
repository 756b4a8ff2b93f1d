//! Measures the current in a small box: the mean velocity of the flyers that are shown in it.

use super::constants::SHOWN;
use super::flyers::Flight;
use crate::base::fixed::ONE;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::submission::Readback;
use crate::engine::params::Params;
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};
use crate::layout::TILE;
use crate::{Rect, Result, Velocity};

pub static PROBE: Kernel = kernel!("probe" in "sim/flight/probe", Scope::List(Buffer::Airborne))
    .reads(&[Buffer::Edits, Buffer::Flyers])
    .writes(&[Buffer::Heard]);

fn mean([count, x, y]: [i32; 3]) -> Velocity {
    let divisor = (count.max(1) * ONE) as f32;
    Velocity::new(x as f32 / divisor, y as f32 / divisor)
}

impl Flight {
    /// The boxes count from the world's top left.
    pub fn probe(&self, areas: &[Rect]) -> Vec<Velocity> {
        let mut sums = vec![[0; 3]; areas.len()];
        for (row, band) in (0..).zip(&self.bands).filter(|(_, band)| !band.is_empty()) {
            // The boxes over each tile of the band, so that most flyers are tested against none.
            let mut by_column = Vec::<Vec<usize>>::new();
            for (number, area) in areas.iter().enumerate() {
                let tiles = area.in_units_of(TILE);
                for column in tiles.columns().filter(|&x| x >= 0 && tiles.rows().contains(&row)) {
                    by_column.resize(by_column.len().max(column as usize + 1), Vec::new());
                    by_column[column as usize].push(number);
                }
            }
            for flyer in band.iter().take_while(|_| !by_column.is_empty()) {
                let ([x, y], [across, down]) = (flyer.place(), flyer.velocity);
                let near = by_column.get(x as usize / TILE as usize).into_iter().flatten();
                for &number in
                    near.filter(|&&number| areas[number].contains((x, y)) && flyer.is(SHOWN))
                {
                    let sum = sums[number];
                    sums[number] = [sum[0] + 1, sum[1] + across, sum[2] + down];
                }
            }
        }
        sums.into_iter().map(mean).collect()
    }
}

impl Recorder<'_> {
    /// After a flush, in a world with flight. `serial` is the next tick's.
    pub fn probe(&mut self, areas: &[Rect], serial: u32) -> Result<Readback<Vec<Velocity>>> {
        let corners = areas
            .iter()
            .flat_map(|area| [area.x, area.y, area.right() as i32, area.bottom() as i32]);
        let words = self.edit_data.push(corners.map(|along| along as u32));
        let (serial, jobs) = (Params::last_serial(serial), words.len() as u32 / 4);
        self.dispatch(
            &PROBE,
            Params { serial, first_job: words.start, jobs, ..Params::default() },
            0,
        );
        self.clear(Buffer::Heard, 12 * u64::from(jobs));
        self.flush()?;
        let range = self.fetch(Buffer::Heard, 12 * u64::from(jobs));
        Ok(Box::new(move |submission| {
            submission.read(&range, |words| {
                bytemuck::cast_slice(words).iter().copied().map(mean).collect()
            })
        }))
    }
}
