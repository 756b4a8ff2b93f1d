//! What is drawn over the world: awake tiles, dirty chunks, collider outlines and the brush.

use super::brush::{Brush, Tool};
use super::sandbox::Sandbox;
use super::stage::Stage;
use egui::{Color32, Painter, Stroke, StrokeKind};
use grainfall::{CellPos, ChunkPos, Rect};
use std::collections::BTreeMap;
use web_time::{Duration, Instant};

const AWAKE: Color32 = Color32::from_rgb(0x50, 0xe0, 0x80);
const REBUILD: Color32 = Color32::from_rgb(0xff, 0x48, 0x60);
const REPAINT: Color32 = Color32::from_rgb(0x60, 0xa8, 0xff);
const OUTLINE: Color32 = Color32::from_rgb(0xff, 0x60, 0xff);
/// How long a chunk stays lit after its flag was taken.
const FADE: Duration = Duration::from_millis(700);
/// The length of the head of the hose's arrow, in points.
const BARB: f32 = 10.0;

#[derive(Default)]
pub struct Overlays {
    pub awake_tiles: bool,
    pub dirty_chunks: bool,
    pub colliders: bool,
    /// When each chunk was last visually dirty, and last dirty.
    flagged: [BTreeMap<ChunkPos, Instant>; 2],
}

impl Overlays {
    /// Drops what it knows of the last world.
    pub fn forget(&mut self) {
        self.flagged = Default::default();
    }

    /// Takes the world's chunk flags.
    pub fn update(&mut self, sandbox: &mut Sandbox) {
        let (now, world) = (Instant::now(), &mut sandbox.world);
        let taken = [world.take_visual_dirty_chunks(), std::mem::take(&mut sandbox.dirty)];
        for (flagged, chunks) in self.flagged.iter_mut().zip(&taken) {
            flagged.extend(chunks.iter().filter(|_| self.dirty_chunks).map(|&chunk| (chunk, now)));
            flagged.retain(|_, when| self.dirty_chunks && now - *when < FADE);
        }
    }

    pub fn paint(&self, painter: &Painter, stage: &Stage, sandbox: &Sandbox) {
        let world = &sandbox.world;
        let in_view = |cells: Rect| !cells.intersection(stage.camera.visible()).is_empty();
        let mark = |cells: Rect, color: Color32, tint: f32| {
            let corner = stage.locate([cells.x, cells.y].map(f64::from));
            let size = egui::vec2(cells.width as f32, cells.height as f32);
            let rect = egui::Rect::from_min_size(corner, size * stage.points_per_cell());
            let stroke = Stroke::new(1.0, color.gamma_multiply(0.6));
            painter.rect(rect, 0.0, color.gamma_multiply(tint), stroke, StrokeKind::Inside);
        };
        if self.awake_tiles {
            let tiles = world.mirror().awake_tiles().filter(|&tile| in_view(tile));
            tiles.for_each(|tile| mark(tile, AWAKE, 0.08));
        }
        for (flagged, (color, tint)) in self.flagged.iter().zip([(REPAINT, 0.06), (REBUILD, 0.25)])
        {
            for (&chunk, when) in flagged {
                let (cells, left) =
                    (world.grid().chunk_rect(chunk), FADE.saturating_sub(when.elapsed()));
                if in_view(cells) {
                    mark(cells, color.gamma_multiply(left.div_duration_f32(FADE)), tint);
                }
                painter.ctx().request_repaint_after(FADE / 20);
            }
        }
        let outlines = self.colliders.then(|| sandbox.colliders().outlines()).into_iter().flatten();
        for (_, outline) in outlines.filter(|(chunk, _)| in_view(world.grid().chunk_rect(*chunk))) {
            for chain in outline.chains() {
                let points = chain.points().iter().map(|&point| stage.locate(point));
                painter.line(points.collect(), Stroke::new(1.5, OUTLINE));
            }
        }
    }
}

/// A ring as large as what the tool does, a line or a box to come, and a hose's aim. They show on light and dark alike.
pub fn paint_brush(painter: &Painter, stage: &Stage, brush: &Brush) {
    let Some(cell) = stage.pointed_cell() else { return };
    let locate = |cell: CellPos| stage.locate(cell.to_point().map(|along| along + 0.5));
    let (dark, light) = (Color32::from_black_alpha(110), Color32::from_white_alpha(170));
    let center = locate(brush.hose().map_or(cell, |hose| hose.nozzle));
    let radius = (brush.reach() as f32 + 0.5) * stage.points_per_cell();
    painter.circle_stroke(center, radius + 1.0, Stroke::new(1.0, dark));
    painter.circle_stroke(center, radius, Stroke::new(1.0, light));
    match brush.span().map(|ends| ends.map(locate)) {
        Some([from, to]) if brush.tool == Tool::Box => {
            let rect = egui::Rect::from_two_pos(from, to).expand(radius);
            painter.rect(
                rect,
                0.0,
                light.gamma_multiply(0.3),
                Stroke::new(1.0, dark),
                StrokeKind::Outside,
            );
        }
        Some(ends) => {
            _ = painter.line_segment(ends, Stroke::new(2.0 * radius, light.gamma_multiply(0.3)))
        }
        None => {}
    }

    let Some(tip) = brush.hose().map(|hose| locate(hose.aim)) else { return };
    let back = (center - tip).normalized() * BARB;
    for stroke in [Stroke::new(3.5, dark), Stroke::new(1.5, light)] {
        for end in [center, tip + back + back.rot90() / 2.0, tip + back - back.rot90() / 2.0] {
            painter.line_segment([tip, end], stroke);
        }
    }
}
