//! The panel in which a material is edited while the world runs.

use super::revision::{Revision, pair};
use super::style::FAINT;
use crate::words::brief;
use egui::{DragValue, RichText, Slider, Ui};
use grainfall::limits::{MAX_TEMPERATURE, MIN_TEMPERATURE};
use grainfall::render::Lighting;
use grainfall::{Kind, Look, Material, Materials, Reaction};
use std::ops::RangeInclusive;
use toml_edit::Value;

/// More would not fit, and a scene can have thousands.
const MOST_REACTIONS: usize = 40;

/// One material's rows, and the keys that have been changed in them.
struct Rows<'a> {
    ui: &'a mut Ui,
    changed: Vec<(&'static str, Value)>,
}

impl Rows<'_> {
    fn row(&mut self, key: &'static str, widget: impl FnOnce(&mut Ui) -> Option<Value>) {
        self.ui.label(key);
        self.changed.extend(widget(self.ui).map(|value| (key, value)));
        self.ui.end_row();
    }

    fn flag(&mut self, key: &'static str, flag: &mut bool) {
        self.row(key, |ui| ui.checkbox(flag, "").changed().then(|| (*flag).into()));
    }

    fn count(&mut self, key: &'static str, count: &mut u32, range: RangeInclusive<u32>) {
        self.row(key, |ui| {
            ui.add(DragValue::new(count).range(range)).changed().then(|| i64::from(*count).into())
        });
    }

    /// From 0 to 1. `shown` stands for it while it has its default.
    fn number(&mut self, key: &'static str, number: &mut Option<f64>, shown: f64) {
        let mut value = number.unwrap_or(shown);
        self.row(key, |ui| {
            let changed = ui.add(Slider::new(&mut value, 0.0..=1.0)).changed();
            changed.then(|| (*number.insert(value)).into())
        });
    }

    /// In °C. `shown` stands for it while it has its default.
    fn temperature(&mut self, key: &'static str, celsius: &mut Option<f64>, shown: f64) {
        let mut value = celsius.unwrap_or(shown);
        self.row(key, |ui| {
            let field = DragValue::new(&mut value).range(MIN_TEMPERATURE..=MAX_TEMPERATURE);
            ui.add(field.suffix(" °C")).changed().then(|| (*celsius.insert(value)).into())
        });
    }

    fn show(&mut self, ambient: f64, m: &mut Material) {
        self.row("color", |ui| {
            let changed = ui.color_edit_button_srgb(&mut m.color).changed();
            let [red, green, blue] = m.color;
            changed.then(|| format!("#{red:02x}{green:02x}{blue:02x}").into())
        });
        self.temperature("temperature", &mut m.temperature, ambient);
        if m.kind == Kind::Air {
            self.number("daylight", &mut m.daylight, 1.0);
            self.number("least_light", &mut m.least_light, Lighting::DEFAULT_LEAST_LIGHT);
            return;
        }
        self.row("look", |ui| {
            let (old, menu) = (m.look, egui::ComboBox::from_id_salt("look"));
            menu.selected_text(old.map_or("by kind", Look::name)).show_ui(ui, |ui| {
                Look::all()
                    .for_each(|look| _ = ui.selectable_value(&mut m.look, Some(look), look.name()));
            });
            m.look.filter(|_| m.look != old).map(|look| look.name().into())
        });
        let mut hardness = m.hardness.into();
        self.count("hardness", &mut hardness, 0..=255);
        m.hardness = hardness as u8;
        for (key, ticks, most) in [
            ("burn_duration", &mut m.burn_duration, 256),
            ("lifetime", &mut m.lifetime, 65_535),
            ("settle_after_ticks", &mut m.settle_after_ticks, 256),
        ] {
            ticks.iter_mut().for_each(|ticks| self.count(key, ticks, 1..=most));
        }
        if m.burn_duration.or(m.lifetime).is_some() {
            self.number("decay_chance", &mut m.decay_chance, 1.0);
        }
        if matches!(m.kind, Kind::Water | Kind::Oil) {
            self.number("viscosity", &mut m.viscosity, 0.0);
        }
        if m.kind != Kind::Fire {
            self.flag("glows", &mut m.glows);
            self.flag("flammable", &mut m.flammable);
        }
        if m.kind.is_fluid() {
            self.flag("mass_tracked", &mut m.mass_tracked);
        }
        if m.kind.is_fluid() || m.kind == Kind::Sand {
            self.flag("displaces", &mut m.displaces);
        }
        if super::hose::flies(m.kind) {
            self.flag("inertia", &mut m.inertia);
        }
    }
}

/// Returns the registry with what the user has changed in this frame, and the same in a scene's terms.
pub fn show(
    ui: &mut Ui,
    materials: &Materials,
    material: &Material,
) -> Option<(grainfall::Result<Materials>, Revision)> {
    let (mut material, mut revision) = (material.clone(), Revision::default());
    egui::Grid::new("options").show(ui, |ui| {
        let mut rows = Rows { ui, changed: Vec::new() };
        rows.show(materials.ambient(), &mut material);
        rows.changed.into_iter().for_each(|(key, value)| revision.set(&material.name, key, value));
    });

    let (all, mut changed) = (materials.reactions(), Vec::new());
    let own = all.iter().enumerate().filter(|(_, one)| involves(one, &material));
    for (index, reaction) in own.take(MOST_REACTIONS) {
        ui.label(RichText::new(describe(reaction)).size(12.0).color(FAINT));
        let mut chance = reaction.chance;
        let slider = Slider::new(&mut chance, 0.0..=1.0).logarithmic(true).smallest_positive(0.001);
        if ui.add(slider.clamping(egui::SliderClamping::Edits).text("chance")).changed() {
            // A pair's reactions are replaced together.
            changed = all.to_vec();
            changed[index].chance = chance;
            changed.retain(|one| pair(one) == pair(reaction));
            revision.set_reactions(&changed);
        }
    }
    (!revision.is_empty()).then(|| {
        let builder = materials.to_builder().material(material);
        (changed.into_iter().fold(builder, |builder, one| builder.reaction(one)).build(), revision)
    })
}

pub fn involves(reaction: &Reaction, material: &Material) -> bool {
    let tagged = |name: &str| material.tags.iter().any(|tag| name.strip_prefix('#') == Some(tag));
    reaction.between.iter().any(|name| *name == material.name || tagged(name))
}

pub fn describe(reaction: &Reaction) -> String {
    let both = |[a, b]: &[String; 2]| format!("{} and {}", brief(a), brief(b));
    let mut text = format!("{} make {}", both(&reaction.between), both(&reaction.becomes));
    text.extend(reaction.near.iter().map(|name| format!(", near {}", brief(name))));
    text.extend(reaction.direction.map(|direction| format!(" ({})", direction.name())));
    text.extend(reaction.min_temperature.map(|celsius| format!(", from {celsius} °C")));
    text.extend(reaction.max_temperature.map(|celsius| format!(", up to {celsius} °C")));
    text
}
