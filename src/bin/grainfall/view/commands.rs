//! Everything that a key or a button can do, and the keys for it.

use super::brush::Tool;
use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Pause,
    Step,
    /// Doubles or halves the ticks a frame.
    Speed(i8),
    Reset,
    /// Empties the world and stops its scheduled edits.
    Clear,
    Undo,
    Use(Tool),
    /// By id.
    Material(u8),
    NextMaterial(i8),
    BrushSize(i8),
    Overwrite,
    Zoom(i8),
    Pan(i8, i8),
    Fit,
    AwakeTiles,
    DirtyChunks,
    Colliders,
    HeatView,
    FullLight,
    NextScene(i8),
    /// An index into the built-in scenes.
    Scene(usize),
    /// Shows or hides the panel for the brush's material.
    Editor,
    WriteScene,
    /// Asks for a path, or shows the system's picker.
    Open,
    Browse,
    Save,
    Record,
    Screenshot,
    /// In a browser.
    Benchmark,
    HidePanels,
    Dismiss,
    Quit,
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// The digits from 0, which choose the material with that id.
const DIGITS: [Key; 10] = {
    use Key::*;
    [Num0, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

/// A line of the list on screen: the keys in words, what they do, and the bindings.
type Line = (&'static str, &'static str, &'static [(KeyboardShortcut, Command)]);

pub const KEYS: &[Line] = {
    use Command::*;
    &[
        ("left, right button", "use the tool, carve", &[]),
        (
            "B, J, K, G",
            "paint, hose, blast, grab",
            &[
                (plain(Key::B), Use(Tool::Paint)),
                (plain(Key::J), Use(Tool::Hose)),
                (plain(Key::K), Use(Tool::Blast)),
                (plain(Key::G), Use(Tool::Grab)),
            ],
        ),
        (
            "L, V, A",
            "line, box, tap",
            &[
                (plain(Key::L), Use(Tool::Line)),
                (plain(Key::V), Use(Tool::Box)),
                (plain(Key::A), Use(Tool::Tap)),
            ],
        ),
        (
            "W, U",
            "heat, cool",
            &[(plain(Key::W), Use(Tool::Heat)), (plain(Key::U), Use(Tool::Cool))],
        ),
        (
            "M, Ctrl+M",
            "edit, write the scene",
            &[(plain(Key::M), Editor), (control(Key::M), WriteScene)],
        ),
        (
            "wheel, + -",
            "zoom",
            &[
                (plain(Key::Plus), Zoom(1)),
                (plain(Key::Equals), Zoom(1)),
                (plain(Key::Minus), Zoom(-1)),
            ],
        ),
        (
            "middle, arrows",
            "pan (or Shift+left)",
            &[
                (plain(Key::ArrowLeft), Pan(-1, 0)),
                (plain(Key::ArrowRight), Pan(1, 0)),
                (plain(Key::ArrowUp), Pan(0, -1)),
                (plain(Key::ArrowDown), Pan(0, 1)),
            ],
        ),
        ("F, H", "fit, hide panels", &[(plain(Key::F), Fit), (plain(Key::H), HidePanels)]),
        (
            "0-9, Q E",
            "material",
            &[(plain(Key::Q), NextMaterial(-1)), (plain(Key::E), NextMaterial(1))],
        ),
        (
            "[ ], O",
            "brush size, overwrite",
            &[
                (plain(Key::OpenBracket), BrushSize(-1)),
                (plain(Key::CloseBracket), BrushSize(1)),
                (plain(Key::O), Overwrite),
            ],
        ),
        ("Space, N", "pause, one tick", &[(plain(Key::Space), Pause), (plain(Key::N), Step)]),
        (
            "comma, period",
            "slower, faster",
            &[(plain(Key::Comma), Speed(-1)), (plain(Key::Period), Speed(1))],
        ),
        (
            "Z, R, X",
            "undo, reset, clear",
            &[
                (plain(Key::Z), Undo),
                (control(Key::Z), Undo),
                (plain(Key::R), Reset),
                (plain(Key::X), Clear),
            ],
        ),
        (
            "T, D, C, I, Y",
            "overlays, heat, light",
            &[
                (plain(Key::T), AwakeTiles),
                (plain(Key::D), DirtyChunks),
                (plain(Key::C), Colliders),
                (plain(Key::I), HeatView),
                (plain(Key::Y), FullLight),
            ],
        ),
        (
            "PgUp PgDn",
            "scene",
            &[(plain(Key::PageUp), NextScene(-1)), (plain(Key::PageDown), NextScene(1))],
        ),
        ("Ctrl+O, Ctrl+S", "open, save", &[(control(Key::O), Open), (control(Key::S), Save)]),
        (
            "Ctrl+R, P",
            "record, screenshot",
            &[(control(Key::R), Record), (plain(Key::P), Screenshot)],
        ),
        ("Esc, Ctrl+Q", "dismiss, quit", &[(plain(Key::Escape), Dismiss), (control(Key::Q), Quit)]),
    ]
};

/// The command for a key press, if it has one.
pub fn for_event(event: &egui::Event) -> Option<Command> {
    let &egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let digits = (0..).zip(DIGITS).map(|(id, digit)| (plain(digit), Command::Material(id)));
    let mut bindings = KEYS.iter().flat_map(|line| line.2).copied().chain(digits);
    // Shift and Alt are ignored, since some keyboards need them for digits and brackets.
    let found = bindings.find(|(shortcut, _)| {
        shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers)
    });
    found.map(|(_, command)| command)
}

#[test]
fn no_key_has_two_commands() {
    let keys = Vec::from_iter(KEYS.iter().flat_map(|line| line.2).map(|(key, _)| key));
    for (index, key) in keys.iter().enumerate() {
        assert!(!keys[..index].contains(key), "{key:?}");
    }
}
