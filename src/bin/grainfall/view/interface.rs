//! One frame of the interface: keys and clicks in, panels and overlays out.

use super::overlays::paint_brush;
use super::viewer::Viewer;
use super::{commands, panels};

/// Takes the frame's input, and lays out everything but the world itself.
pub fn show(viewer: &mut Viewer, ui: &mut egui::Ui) {
    let keys_free = !viewer.asks_path && !ui.ctx().text_edit_focused();
    let menu_open = egui::Popup::is_any_open(ui.ctx());
    // In order, so that a key between two clicks acts between them.
    let mut events = Vec::new();
    ui.input_mut(|input| {
        events.clone_from(&input.events);
        input
            .events
            .retain(|event| !keys_free || menu_open || commands::for_event(event).is_none());
    });
    if viewer.show_panels {
        panels::show(viewer, ui);
    }
    let area = ui.available_rect_before_wrap();
    viewer.stage.place(area, ui.pixels_per_point());
    let is_free = |point| {
        let layer = ui.ctx().layer_id_at(point);
        let covered = layer.is_some_and(|layer| layer.order != egui::Order::Background);
        area.contains(point) && !covered && !menu_open && keys_free
    };
    for event in &events {
        match commands::for_event(event).filter(|_| keys_free && !menu_open) {
            Some(command) => viewer.obey(command),
            None => {
                let tick = viewer.tick_length();
                viewer.stage.follow(event, is_free, tick, &mut viewer.brush, &mut viewer.sandbox);
            }
        }
    }
    if events.iter().any(|event| commands::for_event(event).is_some()) {
        ui.ctx().request_repaint();
    }

    viewer.overlays.update(&mut viewer.sandbox);
    let painter = ui.painter_at(area);
    viewer.overlays.paint(&painter, &viewer.stage, &viewer.sandbox);
    paint_brush(&painter, &viewer.stage, &viewer.brush);
    viewer.show_editor(ui.ctx(), area);
    panels::messages(viewer, ui.ctx(), area);
}
