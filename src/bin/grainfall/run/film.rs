//! Takes the frames of a GIF, each by drawing again only where the world has changed.

use super::Args;
use super::animation::Animation;
use super::camera::{Camera, Image};
use anyhow::Result;
use grainfall::{CellPos, ChunkPos, Grid, Rect, World};

/// The side in cells of the squares that are drawn again.
const SQUARE: u32 = 64;
/// How many squares away the light of a change can show. Only the shadow of daylight falls further.
const LIGHT_REACH: u32 = 2;
/// A shaded film of up to this many pixels is drawn whole, so that flames and lava move even where
/// no cell does.
const MOST_PIXELS_DRAWN_WHOLE: usize = 1280 * 1280;

pub struct Film {
    animation: Animation,
    image: Image,
    scale: u32,
    begun: bool,
}

/// The chunks whose visual flags a film has taken from the world.
pub struct Repainted {
    grid: Grid,
    /// Row-major, or empty while there are none.
    chunks: Vec<bool>,
}

impl Repainted {
    pub fn new(grid: Grid) -> Self {
        Self { grid, chunks: Vec::new() }
    }

    fn index(&self, chunk: ChunkPos) -> usize {
        chunk.y as usize * self.grid.chunks_across() as usize + chunk.x as usize
    }

    pub fn add(&mut self, chunk: ChunkPos) {
        self.chunks.resize((self.grid.chunks_across() * self.grid.chunks_down()) as usize, false);
        let index = self.index(chunk);
        self.chunks[index] = true;
    }

    pub fn iter(&self) -> impl Iterator<Item = ChunkPos> {
        self.grid.chunks().zip(&self.chunks).filter_map(|(chunk, &is)| is.then_some(chunk))
    }
}

impl Film {
    pub fn new(grid: Grid, scale: u32, camera: &Camera, args: &Args) -> Result<Self> {
        let image = Image::blank(grid, scale);
        let animation = Animation::new([image.width, image.height], camera.is_flat(), args)?;
        Ok(Self { animation, image, scale, begun: false })
    }

    /// The tick of the next frame, counted from the start of the run.
    pub fn due(&self) -> u64 {
        self.animation.due()
    }

    /// Takes the frame that is due.
    pub fn wait_frame(
        &mut self,
        world: &mut World,
        camera: &mut Camera,
        repainted: &mut Repainted,
    ) -> Result<()> {
        let rows = self.wait_redraw(world, camera, repainted)?;
        self.animation.add(&self.image, &rows)
    }

    /// Takes the last frame, and returns the file.
    pub fn wait_finish(
        mut self,
        world: &mut World,
        camera: &mut Camera,
        repainted: &mut Repainted,
    ) -> Result<Vec<u8>> {
        // A shaded last frame is drawn whole, so that it has every shadow.
        self.begun &= camera.is_flat();
        let rows = self.wait_redraw(world, camera, repainted)?;
        self.animation.finish(&self.image, &rows)
    }

    /// Returns the runs of pixels that it has drawn.
    fn wait_redraw(
        &mut self,
        world: &mut World,
        camera: &mut Camera,
        repainted: &mut Repainted,
    ) -> Result<Vec<std::ops::Range<usize>>> {
        let (grid, chunks) = (world.grid(), world.take_visual_dirty_chunks());
        chunks.iter().for_each(|&chunk| repainted.add(chunk));
        let whole = !camera.is_flat() && self.image.pixels.len() <= MOST_PIXELS_DRAWN_WHOLE;
        let areas = match std::mem::replace(&mut self.begun, true) && !whole {
            true => areas(grid, &chunks, LIGHT_REACH * u32::from(!camera.is_flat())),
            false => vec![grid.bounds()],
        };
        camera.wait_redraw(world, &mut self.image, &areas, self.scale)?;
        Ok(areas.iter().flat_map(|&area| self.image.rows(area, self.scale)).collect())
    }
}

/// The squares within `reach` of some chunks, with neighbours in a row joined.
fn areas(grid: Grid, chunks: &[ChunkPos], reach: u32) -> Vec<Rect> {
    let [across, down] = [grid.width(), grid.height()].map(|side| side.div_ceil(SQUARE));
    let mut wanted = vec![false; (across * down) as usize];
    for cells in chunks.iter().map(|&chunk| grid.chunk_rect(chunk)) {
        let span = |start: i32, length: u32, squares: u32| {
            let end = (start as u32 + length).div_ceil(SQUARE) + reach;
            (start as u32 / SQUARE).saturating_sub(reach)..end.min(squares)
        };
        for y in span(cells.y, cells.height, down) {
            span(cells.x, cells.width, across)
                .for_each(|x| wanted[(y * across + x) as usize] = true);
        }
    }
    let mut areas = Vec::new();
    for (y, row) in (0..).step_by(SQUARE as usize).zip(wanted.chunks(across as usize)) {
        let mut at = CellPos::new(0, y);
        for run in row.chunk_by(|a, b| a == b) {
            let width = run.len() as u32 * SQUARE;
            areas.extend(
                run[0].then(|| Rect::new(at.x, at.y, width, SQUARE).intersection(grid.bounds())),
            );
            at.x += width as i32;
        }
    }
    areas
}
