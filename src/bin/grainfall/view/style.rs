//! The interface's colours and spacing.

use egui::{Color32, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xc4, 0x70);
pub const PANEL: Color32 = Color32::from_rgb(0x1a, 0x1d, 0x26);
pub const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x30, 0x3d);
pub const TEXT: Color32 = Color32::from_rgb(0xdc, 0xe0, 0xe8);
pub const FAINT: Color32 = Color32::from_rgb(0x98, 0xa0, 0xb2);
pub const ALARM: Color32 = Color32::from_rgb(0x96, 0x22, 0x2c);

pub fn set(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.button_padding = vec2(10.0, 5.0);
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.selection.bg_fill = Color32::from_rgb(0x6b, 0x55, 0x28);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (CONTROL, CONTROL);
        for state in [&mut widgets.noninteractive, &mut widgets.inactive] {
            state.fg_stroke.color = TEXT;
        }
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = 5.into();
        }
    });
}
