//! Where the panels go, and the tools, the status line and the messages.

use super::brush::{MAX_RADIUS, Tool};
use super::commands::{Command, KEYS};
use super::overlays::Overlays;
use super::style::{ACCENT, ALARM, CONTROL, FAINT, PANEL, TEXT};
use super::toolbar::{self, button};
use super::viewer::Viewer;
use crate::words::brief;
use egui::text::CCursorRange;
use egui::{
    Align, Align2, Button, Color32, Frame, Layout, Margin, Panel, RichText, TextEdit, Ui, vec2,
};
use grainfall::Side;
use web_time::Instant;

/// In a narrower window, as on a phone, the tools go under the world.
const LEAST_WIDTH: f32 = 640.0;
const TOUCH_HINT: &str = "Two fingers zoom and pan. Paint with air to dig.";

const TOOLS: [(Tool, &str, &str); 9] = [
    (Tool::Paint, "Paint", "Hold still to pour. A fast stroke throws sand and liquid."),
    (Tool::Line, "Line", "Drag from one end to the other."),
    (Tool::Box, "Box", "Drag from one corner to the other."),
    (Tool::Tap, "Tap", "Click to leave a source, or with air a drain. Undo takes it away."),
    (Tool::Hose, "Hose", "Press to place the nozzle, and drag to aim. Further is faster."),
    (Tool::Blast, "Blast", "Click to blow up what is in the ring."),
    (Tool::Heat, "Heat", "Hold to warm what is in the ring."),
    (Tool::Cool, "Cool", "Hold to chill what is in the ring."),
    (Tool::Grab, "Grab", "Drag a body. Whatever you cut loose becomes one."),
];

fn panel(panel: Panel, size: f32, margin: Margin) -> Panel {
    let frame = Frame::new().fill(PANEL).inner_margin(margin);
    panel.exact_size(size).resizable(false).show_separator_line(false).frame(frame)
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text).size(11.0).extra_letter_spacing(1.2).color(ACCENT));
}

/// In the default window, these sizes leave the shipped scenes a whole number of pixels a cell.
pub fn show(viewer: &mut Viewer, ui: &mut Ui) {
    let (margin, size) = (Margin::symmetric(12, 0), ui.available_size());
    let is_phone = size.x < LEAST_WIDTH;
    panel(Panel::top("toolbar"), 48.0, margin)
        .show(ui, |ui| ui.horizontal_centered(|ui| toolbar::show(viewer, ui)));
    panel(Panel::bottom("status"), 32.0, margin)
        .show(ui, |ui| ui.horizontal_centered(|ui| status(viewer, ui)));
    let place = match is_phone {
        true => panel(Panel::bottom("tools below"), (0.45 * size.y).min(340.0), Margin::ZERO),
        false => panel(Panel::left("tools"), 256.0, Margin::ZERO),
    };
    place.show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(margin).show(ui, |ui| {
                if is_phone {
                    // For fingers.
                    ui.spacing_mut().interact_size.y = 30.0;
                    tools(viewer, ui);
                    materials(viewer, ui);
                    ui.label(RichText::new(TOUCH_HINT).size(12.0).color(FAINT));
                } else {
                    materials(viewer, ui);
                    tools(viewer, ui);
                }
                overlays(viewer, ui);
                if !is_phone {
                    keys(ui);
                }
            });
        });
    });
}

fn materials(viewer: &mut Viewer, ui: &mut Ui) {
    heading(ui, "MATERIALS");
    if let Some(name) = viewer.palette.show(ui, viewer.sandbox.materials(), viewer.brush.material) {
        viewer.choose(&name);
        ui.ctx().request_repaint();
    }
}

fn tools(viewer: &mut Viewer, ui: &mut Ui) {
    heading(ui, "TOOLS");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (tool, name, hint) in TOOLS {
            let widget = Button::new(name).selected(viewer.brush.tool == tool);
            if ui.add(widget).on_hover_text(hint).clicked() {
                viewer.obey(Command::Use(tool));
            }
        }
        button(
            viewer,
            ui,
            Button::new("Edit material").selected(viewer.workshop.is_open),
            Command::Editor,
        );
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        let widget = Button::new("Overwrite").selected(viewer.brush.overwrite);
        if ui.add(widget).on_hover_text("Otherwise paint fills only air.").clicked() {
            viewer.obey(Command::Overwrite);
        }
        ui.spacing_mut().slider_width = 80.0;
        let radius = egui::Slider::new(&mut viewer.brush.radius, 0..=MAX_RADIUS);
        ui.add(radius.logarithmic(true).smallest_positive(1.0).show_value(false));
        ui.label(format!("radius {}", viewer.brush.reach()));
    });
}

fn overlays(viewer: &mut Viewer, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        let Overlays { awake_tiles, dirty_chunks, colliders, .. } = &mut viewer.overlays;
        for (shown, name) in [
            (awake_tiles, "Awake tiles"),
            (dirty_chunks, "Dirty chunks"),
            (colliders, "Colliders"),
            (&mut viewer.stage.heat_view, "Heat view"),
            (&mut viewer.stage.full_light, "Full light"),
        ] {
            *shown ^=
                ui.add(Button::new(RichText::new(name).size(12.0)).selected(*shown)).clicked();
        }
    });
}

fn keys(ui: &mut Ui) {
    heading(ui, "MOUSE AND KEYS");
    egui::Grid::new("keys").spacing([12.0, 0.0]).min_row_height(0.0).show(ui, |ui| {
        for (keys, effect, _) in KEYS {
            ui.label(RichText::new(*keys).size(12.0));
            ui.label(RichText::new(*effect).size(12.0).color(FAINT));
            ui.end_row();
        }
    });
}

fn status(viewer: &Viewer, ui: &mut Ui) {
    let world = &viewer.sandbox.world;
    let pace = match viewer.sandbox.is_resting() {
        true => "at rest".into(),
        false => format!("{:.2} ms a tick", viewer.tick_time.as_secs_f64() * 1000.0),
    };
    let (tick, awake) = (world.tick(), world.mirror().awake_tiles().count());
    let line = |text: String, color| {
        egui::Label::new(RichText::new(text).monospace().size(11.5).color(color)).truncate()
    };
    ui.add(line(format!("tick {tick:<6} {awake:>4} tiles awake  {pace:>16}   "), FAINT));
    if ui.available_width() < 120.0 {
        return;
    }
    ui.add(line(pointed_cell(viewer).unwrap_or_default(), TEXT));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add(line(viewer.adapter.clone(), FAINT));
    });
}

fn pointed_cell(viewer: &Viewer) -> Option<String> {
    let world = &viewer.sandbox.world;
    let at = viewer.stage.pointed_cell().filter(|&at| world.grid().bounds().contains(at))?;
    let cell = world.mirror().cell(at);
    let name = brief(&world.materials().get(cell.material)?.name);
    let source = match cell.flow_source {
        Some(Side::Left) => "left",
        Some(Side::Right) => "right",
        None => "none",
    };
    let (mass, timer) = (cell.mass.to_f32(), cell.timer);
    let celsius = world.mirror().temperature(at).map(|celsius| format!("  {celsius:.0} °C"));
    let celsius = celsius.unwrap_or_default();
    Some(format!(
        "({}, {}) {name}{celsius}  mass {mass:.3}  timer {timer}  from {source}",
        at.x, at.y
    ))
}

/// Errors, notices and the question for a path, over the top of `stage`.
pub fn messages(viewer: &mut Viewer, context: &egui::Context, stage: egui::Rect) {
    viewer.notice.take_if(|(_, until)| *until <= Instant::now());
    if viewer.error.is_some() || viewer.notice.is_some() {
        let area = egui::Area::new(egui::Id::unique("messages")).pivot(Align2::CENTER_TOP);
        area.fixed_pos(stage.center_top() + vec2(0.0, 12.0)).show(context, |ui| {
            let card = |fill| Frame::new().fill(fill).corner_radius(6).inner_margin(10);
            ui.set_max_width((stage.width() - 48.0).max(100.0));
            if let Some(error) = viewer.error.clone() {
                card(ALARM).show(ui, |ui| {
                    ui.label(RichText::new(error).monospace().color(Color32::WHITE));
                    button(viewer, ui, Button::new("Dismiss"), Command::Dismiss);
                });
            }
            if let Some((notice, _)) = &viewer.notice {
                card(CONTROL).show(ui, |ui| ui.label(notice));
            }
        });
    }
    if viewer.asks_path {
        let modal = egui::Modal::new(egui::Id::unique("open")).show(context, |ui| {
            ui.label(
                "The path of a scene, picture or save. You can also drop a file on the window.",
            );
            let mut field = TextEdit::singleline(&mut viewer.path).desired_width(440.0).show(ui);
            // The name on offer starts out selected, so that typing replaces it.
            if !field.response.has_focus() {
                field.response.request_focus();
                field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
                field.state.store(ui.ctx(), field.response.id);
            }
            let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            let buttons = ui.horizontal(|ui| {
                button(viewer, ui, Button::new("Browse…"), Command::Browse);
                ui.button("Open").clicked()
            });
            buttons.inner || entered
        });
        viewer.asks_path &= !(modal.inner || modal.should_close());
        if !viewer.asks_path {
            // Or its field would keep the keys for another frame.
            context.memory_mut(egui::Memory::stop_text_input);
        }
        if modal.inner {
            viewer.open_file(viewer.path.trim().into());
        }
    }
}
