//! The scene's materials, as buttons.

use super::style::ACCENT;
use crate::words::brief;
use egui::{Color32, FontId, Sense, Stroke, StrokeKind, Ui, vec2};
use grainfall::{Material, MaterialId, Materials};

const COLUMNS: usize = 3;
const GAP: f32 = 4.0;
const HEIGHT: f32 = 20.0;

pub fn show(ui: &mut Ui, materials: &Materials, chosen: &mut MaterialId) {
    let width = ((ui.available_width() + GAP) / COLUMNS as f32 - GAP).floor();
    let all: Vec<_> = materials.iter().collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for row in all.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for &(id, material) in row {
                    let swatch = swatch(ui, width, material, id == *chosen);
                    if swatch.on_hover_text(describe(id, material, materials)).clicked() {
                        *chosen = id;
                    }
                }
            });
        }
    });
}

fn swatch(ui: &mut Ui, width: f32, material: &Material, chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
    let [red, green, blue] = material.color;
    let color = Color32::from_rgb(red, green, blue);
    ui.painter().rect_filled(rect, 5.0, color);
    if chosen || response.hovered() {
        let ring = if chosen { Stroke::new(2.0, Color32::WHITE) } else { Stroke::new(1.0, ACCENT) };
        ui.painter().rect_stroke(rect, 5.0, ring, StrokeKind::Outside);
    }
    let ink = if color.intensity() > 0.52 { Color32::BLACK } else { Color32::WHITE };
    let mut text = egui::text::LayoutJob::simple_singleline(
        brief(&material.name),
        FontId::proportional(13.0),
        ink,
    );
    text.wrap = egui::text::TextWrapping::truncate_at_width(width - 4.0);
    let galley = ui.painter().layout_job(text);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    response
}

/// What a material is and does, so that the palette invites experiments.
fn describe(id: MaterialId, material: &Material, materials: &Materials) -> String {
    let (name, index) = (&material.name, id.index());
    let key = if index < 10 { format!(" (key {index})") } else { String::new() };
    let mut lines = vec![format!("{}{key}", brief(name))];
    lines.extend(material.flammable.then(|| "burns".into()));
    let later = material.becomes.as_ref().or(material.settles_to.as_ref());
    lines.extend(later.map(|later| format!("in time becomes {}", brief(later))));
    let own = materials.reactions().iter().filter(|r| r.chance > 0.0 && r.between.contains(name));
    let both = |[a, b]: &[String; 2]| format!("{} and {}", brief(a), brief(b));
    lines.extend(own.map(|r| format!("{} make {}", both(&r.between), both(&r.becomes))).take(12));
    lines.join("\n")
}
