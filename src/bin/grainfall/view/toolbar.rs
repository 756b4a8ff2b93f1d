//! The row of controls above the world. What does not fit in it goes into a menu.

use super::commands::Command;
use super::source::{SCENES, Source};
use super::style::{ACCENT, ALARM};
use super::viewer::{MOST_TICKS_PER_FRAME, Viewer};
use crate::host::IN_BROWSER;
use egui::{Button, RichText, Ui, vec2};

/// The widths in points that all of it takes, and that the least takes with the name before it.
const WHOLE: f32 = if IN_BROWSER { 1230.0 } else { 1140.0 };
const NAMED: f32 = 500.0;

pub fn show(viewer: &mut Viewer, ui: &mut Ui) {
    let width = ui.available_width();
    if width >= NAMED {
        ui.label(RichText::new("grainfall").size(22.0).color(ACCENT));
        ui.add_space(12.0);
    }
    if width < WHOLE {
        // It may be for fingers.
        ui.spacing_mut().interact_size.y = 32.0;
    }
    let menu = egui::ComboBox::from_id_salt("scene").width((width - 236.0).clamp(60.0, 138.0));
    menu.height(480.0).truncate().selected_text(viewer.source.name()).show_ui(ui, |ui| {
        for (index, (name, _)) in SCENES.iter().enumerate() {
            if ui.selectable_label(viewer.source == Source::BuiltIn(index), *name).clicked() {
                viewer.obey(Command::Scene(index));
            }
        }
    });
    let pause = Button::new(if viewer.paused { "Play" } else { "Pause" }).selected(viewer.paused);
    button(viewer, ui, pause.min_size(vec2(58.0, 0.0)), Command::Pause);
    if width >= WHOLE {
        button(viewer, ui, Button::new("Step"), Command::Step);
    }
    ui.add_enabled_ui(viewer.sandbox.can_undo(), |ui| {
        button(viewer, ui, Button::new("Undo"), Command::Undo);
    });
    if width >= WHOLE {
        return rest(viewer, ui, 12.0);
    }
    ui.menu_button("More…", |ui| {
        ui.spacing_mut().interact_size.y = 30.0;
        ui.set_width(150.0);
        egui::ScrollArea::vertical().show(ui, |ui| {
            button(viewer, ui, Button::new("Step"), Command::Step);
            rest(viewer, ui, 0.0);
        });
    });
}

/// `gap` goes between groups.
fn rest(viewer: &mut Viewer, ui: &mut Ui, gap: f32) {
    button(viewer, ui, Button::new("Reset"), Command::Reset);
    button(viewer, ui, Button::new("Clear"), Command::Clear);
    ui.add_space(gap);
    ui.spacing_mut().slider_width = if gap > 0.0 { 80.0 } else { ui.available_width() };
    let speed = egui::Slider::new(&mut viewer.ticks_per_frame, 1..=MOST_TICKS_PER_FRAME);
    ui.add(speed.logarithmic(true).show_value(false));
    let plural = if viewer.ticks_per_frame == 1 { "" } else { "s" };
    let speed = egui::Label::new(format!("{} tick{plural} a frame", viewer.ticks_per_frame));
    ui.add_sized([100.0, 20.0], speed);
    ui.add_space(gap);
    button(viewer, ui, Button::new("Fit"), Command::Fit);
    ui.add_space(gap);
    button(viewer, ui, Button::new("Open"), Command::Open);
    button(viewer, ui, Button::new("Save"), Command::Save);
    let record = match viewer.sandbox.is_recording() {
        true => Button::new("Stop").fill(ALARM),
        false => Button::new("Record"),
    };
    button(viewer, ui, record.min_size(vec2(62.0, 0.0)), Command::Record);
    button(viewer, ui, Button::new("Screenshot"), Command::Screenshot);
    if IN_BROWSER {
        button(viewer, ui, Button::new("Benchmark"), Command::Benchmark);
    }
}

pub fn button(viewer: &mut Viewer, ui: &mut Ui, widget: Button<'_>, command: Command) {
    if ui.add(widget).clicked() {
        viewer.obey(command);
    }
}
