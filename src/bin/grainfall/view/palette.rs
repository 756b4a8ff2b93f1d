//! The materials on offer, as buttons: the scene's own, and then the rest of the showcase's.

use super::editor;
use super::source::SCENES;
use super::style::ACCENT;
use crate::words::brief;
use egui::{Color32, FontId, Sense, Stroke, StrokeKind, Ui, vec2};
use grainfall::{Material, MaterialId, Materials, Reaction, files};
use std::sync::LazyLock;

static SHOWCASE: LazyLock<Materials> = LazyLock::new(|| {
    let scene = files::parse_scene(SCENES[0].1, SCENES[0].0.as_ref());
    scene.map(|scene| scene.bitmap.materials().clone()).unwrap_or_default()
});

const LEAST_WIDTH: f32 = 68.0;
const GAP: f32 = 4.0;
const HEIGHT: f32 = 20.0;

/// Some exist only as a stage in another's life.
pub fn is_offered(material: &Material) -> bool {
    !material.tags.iter().any(|tag| tag == "internal")
}

fn lacking(materials: &Materials) -> impl Iterator<Item = &'static Material> {
    SHOWCASE.iter().map(|(_, one)| one).filter(|one| materials.id(&one.name).is_none())
}

/// The registry with all that it lacks of the palette. What it has behaves as before among itself.
pub fn completed(materials: &Materials) -> grainfall::Result<Materials> {
    let mut builder = materials.to_builder();
    for material in lacking(materials) {
        let free = |symbol: &char| materials.iter().all(|(_, own)| own.symbol != Some(*symbol));
        let mut material = material.clone();
        material.symbol = material.symbol.filter(free);
        builder = builder.material(material);
    }
    let is_new = |one: &&Reaction| one.between.iter().any(|name| materials.id(name).is_none());
    SHOWCASE
        .reactions()
        .iter()
        .filter(is_new)
        .fold(builder, |all, one| all.reaction(one.clone()))
        .build()
}

/// Returns the name of one that was clicked.
pub fn show(ui: &mut Ui, materials: &Materials, chosen: MaterialId) -> Option<String> {
    let columns = ((ui.available_width() + GAP) / (LEAST_WIDTH + GAP)).floor().max(1.0);
    let width = ((ui.available_width() + GAP) / columns - GAP).floor();
    let own = materials.iter().map(|(id, material)| (Some(id), material));
    let all = own.chain(lacking(materials).map(|material| (None, material)));
    let all = Vec::from_iter(all.filter(|(_, material)| is_offered(material)));
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for row in all.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for &(id, material) in row {
                    let swatch = swatch(ui, width, material, id == Some(chosen));
                    let hint =
                        describe(id, material, if id.is_some() { materials } else { &SHOWCASE });
                    if swatch.on_hover_text(hint).clicked() {
                        clicked = Some(material.name.clone());
                    }
                }
            });
        }
    });
    clicked
}

fn swatch(ui: &mut Ui, width: f32, material: &Material, chosen: bool) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, HEIGHT.max(ui.spacing().interact_size.y)), Sense::CLICK);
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
fn describe(id: Option<MaterialId>, material: &Material, materials: &Materials) -> String {
    let key = id.filter(|id| id.index() < 10).map(|id| format!(" (key {})", id.index()));
    let mut lines = vec![format!("{}{}", brief(&material.name), key.unwrap_or_default())];
    lines.extend(material.flammable.then(|| "burns".into()));
    let later = material.becomes.as_ref().or(material.settles_to.as_ref());
    lines.extend(later.map(|later| format!("in time becomes {}", brief(later))));
    let own =
        materials.reactions().iter().filter(|r| r.chance > 0.0 && editor::involves(r, material));
    lines.extend(own.map(editor::describe).take(12));
    lines.join("\n")
}
