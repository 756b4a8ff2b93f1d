//! The materials on offer, as buttons in groups: the scene's own, and the rest of the nature pack.

use super::editor;
use super::revision::pair;
use super::style::{ACCENT, FAINT};
use crate::words::brief;
use egui::{Button, Color32, FontId, RichText, Sense, Stroke, StrokeKind, TextEdit, Ui, vec2};
use grainfall::{Material, MaterialId, Materials, Reaction};
use std::collections::HashSet;

/// The group that is shown at first, and its materials. A scene's own are in it too.
const FIRST_GROUP: &str = "common";
const COMMON: [&str; 15] = [
    "air",
    "stone",
    "wood",
    "sand",
    "water",
    "oil",
    "gas",
    "fire",
    "lava",
    "ice",
    "acid",
    "gunpowder",
    "plant",
    "iron",
    "glass",
];
/// The first tags of the pack's materials.
const GROUPS: [&str; 12] = [
    "rock",
    "soil",
    "water",
    "metal",
    "molten",
    "ore",
    "building",
    "fuel",
    "explosive",
    "life",
    "chemical",
    "fire",
];

const LEAST_WIDTH: f32 = 68.0;
const GAP: f32 = 4.0;
const HEIGHT: f32 = 20.0;

/// Some exist only as a stage in another's life.
pub fn is_offered(material: &Material) -> bool {
    !material.tags.iter().any(|tag| tag == "internal")
}

/// The registry with all that it lacks of the pack. A material that it has already gains the pack's heat and tags,
/// and a standard one that it has not changed becomes the pack's.
pub fn completed(materials: &Materials) -> grainfall::Result<Materials> {
    let (pack, bases) = (Materials::nature(), [Materials::default(), Materials::classic()]);
    let mut builder = materials.to_builder();
    for (id, new) in pack.iter() {
        let own = materials.id(&new.name).and_then(|id| materials.get(id));
        builder = match own.filter(|own| bases.iter().all(|base| base.get(id) != Some(own))) {
            Some(_) => builder.change(&new.name, |own| take_heat(own, new)),
            None => builder.material(new.clone()),
        };
    }
    let own = materials.reactions().iter().filter(|one| !bases[0].reactions().contains(one));
    let taken: HashSet<_> = own.map(pair).collect();
    let is_new = |one: &&Reaction| !taken.contains(&pair(one));
    pack.reactions()
        .iter()
        .filter(is_new)
        .fold(builder, |all, one| all.reaction(one.clone()))
        .build()
}

fn take_heat(own: &mut Material, new: &Material) {
    let tags = Vec::from_iter(new.tags.iter().filter(|tag| !own.tags.contains(tag)).cloned());
    own.tags.extend(tags);
    own.temperature = own.temperature.or(new.temperature);
    own.conductivity = own.conductivity.or(new.conductivity);
    own.heat_capacity = own.heat_capacity.or(new.heat_capacity);
    own.recovery = own.recovery.or(new.recovery);
    own.ignites_at = own.ignites_at.or(new.ignites_at.filter(|_| own.flammable));
    if own.above.is_none() && own.below.is_none() {
        (own.above, own.below) = (new.above.clone(), new.below.clone());
    }
}

/// What the user has asked to see.
#[derive(Default)]
pub struct Palette {
    /// One of [`GROUPS`], or else the first group.
    group: Option<&'static str>,
    /// While there is any, it searches all the groups.
    search: String,
}

impl Palette {
    fn shows(&self, material: &Material, pack: &Materials) -> bool {
        let plain = |text: &str| text.trim().to_lowercase().replace('_', " ");
        let search = plain(&self.search);
        let mut words = material.tags.iter().chain([&material.name]);
        let is_wanted = match self.group {
            _ if !search.is_empty() => words.any(|word| plain(word).contains(&search)),
            None => COMMON.contains(&&*material.name) || pack.id(&material.name).is_none(),
            Some(group) => {
                let in_pack = pack.id(&material.name).and_then(|id| pack.get(id));
                in_pack.unwrap_or(material).tags.first().is_some_and(|tag| tag == group)
            }
        };
        is_wanted && is_offered(material)
    }

    fn choose_group(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing) =
                (4.0, vec2(3.0, 3.0));
            for group in [None].into_iter().chain(GROUPS.map(Some)) {
                let name = RichText::new(group.unwrap_or(FIRST_GROUP)).size(11.5);
                if ui
                    .add(Button::new(name).selected(self.group == group && self.search.is_empty()))
                    .clicked()
                {
                    *self = Self { group, search: String::new() };
                }
            }
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("search")
                    .desired_width(f32::INFINITY),
            );
        });
    }

    /// Returns the name of one that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        materials: &Materials,
        chosen: MaterialId,
    ) -> Option<String> {
        self.choose_group(ui);
        let columns = ((ui.available_width() + GAP) / (LEAST_WIDTH + GAP)).floor().max(1.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        let pack = Materials::nature();
        let own = materials.iter().map(|(id, material)| (Some(id), material));
        let lacking = pack.iter().filter(|(_, one)| materials.id(&one.name).is_none());
        let all = own.chain(lacking.map(|(_, material)| (None, material)));
        let all = Vec::from_iter(all.filter(|(_, material)| self.shows(material, &pack)));
        if all.is_empty() {
            ui.label(RichText::new("No material has such a name or tag.").size(12.0).color(FAINT));
        }
        let mut clicked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for row in all.chunks(columns as usize) {
                ui.horizontal(|ui| {
                    for &(id, material) in row {
                        let registry = if id.is_some() { materials } else { &pack };
                        let hint = |ui: &mut Ui| _ = ui.label(describe(id, material, registry));
                        if swatch(ui, width, material, id == Some(chosen))
                            .on_hover_ui(hint)
                            .clicked()
                        {
                            clicked = Some(material.name.clone());
                        }
                    }
                });
            }
        });
        clicked
    }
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
        brief(&material.name).replace('_', " "),
        FontId::proportional(if material.name.len() > 9 { 10.5 } else { 13.0 }),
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
    lines.extend(material.ignites_at.map(|celsius| format!("catches at {celsius} °C")));
    for (side, change) in [("above", &material.above), ("below", &material.below)] {
        lines.extend(
            change
                .iter()
                .map(|to| format!("{side} {} °C becomes {}", to.temperature, brief(&to.becomes))),
        );
    }
    let later = material.becomes.as_ref().or(material.settles_to.as_ref());
    lines.extend(later.map(|later| format!("in time becomes {}", brief(later))));
    let own =
        materials.reactions().iter().filter(|r| r.chance > 0.0 && editor::involves(r, material));
    lines.extend(own.map(editor::describe).take(12));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(group: Option<&'static str>, search: &str) -> Vec<String> {
        let (palette, pack) = (Palette { group, search: search.into() }, Materials::nature());
        let all = pack.iter().filter(|(_, one)| palette.shows(one, &pack));
        all.map(|(_, one)| one.name.clone()).collect()
    }

    #[test]
    fn each_material_is_in_one_group_and_is_found_by_name_or_tag() {
        let mut grouped =
            Vec::from_iter(GROUPS.into_iter().flat_map(|group| shown(Some(group), "")));
        grouped.push("air".into());
        assert_eq!(grouped.len(), Materials::nature().matching(is_offered).iter().count());
        assert_eq!(shown(None, "").len(), COMMON.len());
        assert_eq!(shown(Some("life"), " Molten Iron"), ["molten_iron"]);
        assert_eq!(shown(None, "carbon"), ["coal", "charcoal", "carbon_dioxide"]);
    }

    #[test]
    fn a_standard_world_is_completed_to_the_pack() {
        let (whole, pack) = (completed(&Materials::default()).unwrap(), Materials::nature());
        assert!(whole.iter().eq(pack.iter()));
        assert_eq!(whole.reactions(), pack.reactions());
    }
}
