//! Small worlds to state a rule on, and readable facts about how they end.

use crate::harness::{Backend, classic};
use grainfall::{Bitmap, Edit, Grid, MaterialId, MaterialsBuilder, Rect, ScheduledEdit, Snapshot};
use std::ops::Range;

#[derive(Clone)]
pub struct Stage(pub Snapshot);

impl Stage {
    pub fn new(width: u32, height: u32, materials: MaterialsBuilder) -> Self {
        Self(Bitmap::new(Grid::new(width, height).unwrap(), materials.build().unwrap()).into())
    }

    pub fn plain(width: u32, height: u32) -> Self {
        Self::new(width, height, classic())
    }

    /// From rows of symbols with spaces between them.
    pub fn drawn(rows: &str, materials: MaterialsBuilder) -> Self {
        Self::drawn_at(rows, materials, 0, 0)
    }

    /// The same, with stone filling the `left` columns and `top` rows before the drawing.
    pub fn drawn_at(rows: &str, materials: MaterialsBuilder, left: i32, top: i32) -> Self {
        let rows: Vec<&str> = rows.split(' ').collect();
        let (width, height) = (left as u32 + rows[0].len() as u32, top as u32 + rows.len() as u32);
        let mut stage = Self::new(width, height, materials).paint('#', 0, 0, width, height);
        for (y, row) in (top..).zip(rows) {
            for (x, symbol) in (left..).zip(row.chars()) {
                let material = id(&stage.0.bitmap, symbol);
                stage.0.bitmap.set((x, y), material).unwrap();
            }
        }
        stage
    }

    pub fn paint(self, symbol: char, x: i32, y: i32, width: u32, height: u32) -> Self {
        let material = id(&self.0.bitmap, symbol);
        self.edit(Edit::paint(Rect::new(x, y, width, height), material))
    }

    pub fn edit(mut self, edit: Edit) -> Self {
        self.0.bitmap.apply(&edit).unwrap();
        self
    }

    pub fn later(self, symbol: char, rect: Rect, ticks: Range<u64>) -> Self {
        let material = id(&self.0.bitmap, symbol);
        self.during(Edit::paint(rect, material), ticks)
    }

    pub fn during(mut self, edit: Edit, ticks: Range<u64>) -> Self {
        self.0.edits.push(ScheduledEdit::new(edit, ticks));
        self
    }

    /// Its flags are those raised by the run.
    pub fn run_on(&self, backend: &Backend, ticks: u64) -> Outcome {
        let mut world = backend.world(self.0.clone());
        world.take_dirty_chunks();
        world.take_visual_dirty_chunks();
        world.step(None, ticks).unwrap();
        Outcome(world.wait_snapshot().unwrap().bitmap)
    }

    pub fn run(&self, ticks: u64) -> Outcome {
        self.run_on(&Backend::Cpu, ticks)
    }

    #[track_caller]
    pub fn settle(&self, within: u64) -> Outcome {
        let outcome = self.run(within);
        assert!(outcome.0.is_at_rest(), "still awake after {within} ticks");
        outcome
    }
}

fn id(bitmap: &Bitmap, symbol: char) -> MaterialId {
    bitmap.materials().iter().find(|(_, material)| material.symbol == Some(symbol)).unwrap().0
}

pub struct Outcome(pub Bitmap);

impl Outcome {
    pub fn rows(&self) -> String {
        self.rows_from(0, 0)
    }

    pub fn rows_from(&self, left: i32, top: i32) -> String {
        let symbol =
            |x, y| self.0.materials().get(self.0.material((x, y))).unwrap().symbol.unwrap();
        let row =
            |y| (left..self.0.grid().width() as i32).map(|x| symbol(x, y)).collect::<String>();
        (top..self.0.grid().height() as i32).map(row).collect::<Vec<_>>().join(" ")
    }

    /// In row-major order.
    pub fn cells(&self, symbol: char) -> Vec<(i32, i32)> {
        let material = id(&self.0, symbol);
        self.0
            .grid()
            .bounds()
            .cells()
            .filter(|&at| self.0.material(at) == material)
            .map(|at| (at.x, at.y))
            .collect()
    }

    /// The mass in each column.
    pub fn depths(&self, symbol: char) -> Vec<f32> {
        let mut depths = vec![0.0; self.0.grid().width() as usize];
        self.cells(symbol)
            .into_iter()
            .for_each(|at| depths[at.0 as usize] += self.0.cell(at).mass.to_f32());
        depths
    }
}

/// The greatest less the least.
pub fn spread(depths: &[f32]) -> f32 {
    depths.iter().copied().fold(f32::MIN, f32::max)
        - depths.iter().copied().fold(f32::MAX, f32::min)
}
