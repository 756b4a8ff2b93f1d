//! The WGSL that Rust prints: the numbers that both backends share, and the formulas for one set of materials.

use super::Tuning;
use super::bodies::{PAGES_ACROSS, TALLY_WORDS, TO_ATLAS, TO_TALLIES};
use super::edits::{self, PackedBrush};
use super::sizes::{self, Extras, UNIFORM};
use super::{events, window};
use crate::bitmap::lookouts;
use crate::bitmap::throw::Cause;
use crate::edit::Mode;
use crate::layout::{self, Field, Layout};
use crate::rules::{self, FIRST_SET, Rules, Selector, bodies, bodies::Sum, flight, pools, random};
use crate::{Edges, EventKind, limits};
use std::collections::HashMap;
use std::fmt::Write;
use std::mem::offset_of;

/// The workgroup size of the passes that run over no list.
pub const THREADS_PER_GROUP: u32 = 64;
/// A driver compiles a formula again wherever it is used. Past this many operations it is quicker, to
/// compile and to run, to look up each material that a row holds.
const LONGEST_FORMULA: usize = 100;

/// What a shader gets for `#import generated/NAME`, by name.
pub type Generated = HashMap<&'static str, String>;

pub fn all(rules: &Rules, extras: Extras, tuning: Tuning) -> Generated {
    let sizes = UNIFORM.map(|(name, _)| format!("{name}: u32,")).concat();
    HashMap::from([
        ("numbers", numbers(rules, extras, tuning)),
        // GLSL has no `@size`, so the padding is a field.
        ("sizes", format!("struct Sizes {{ origin: vec2<i32>, padding: vec2<i32>, {sizes} }}\n")),
        ("fields", layout::FIELDS.map(field).concat()),
        ("selectors", selectors(rules)),
        ("classes", classes(rules)),
        ("channels", channels(rules)),
    ])
}

fn numbers(rules: &Rules, extras: Extras, tuning: Tuning) -> String {
    macro_rules! named {
        ($($module:ident :: { $($name:ident),* }),*) => {
            [$($((stringify!($name), $module::$name as u32)),*),*]
        };
    }
    let shared = named![
        layout::{STRIP, TILE, MARGIN, FULL, FROM_LEFT, ACTED},
        rules::{STATIC, FLUID, RISES, TRACKED, DISPLACES, FILM, PUSH_REACH, SAME_FIRE, REPEAT_EVERY, MIDDLE_HALF},
        rules::{FLIES, INERTIA, EXPLODES, AGES},
        bodies::{PAGE, WADER, JUMPED, NUMBER_MASK, MOVING, FIXING, SUMS, DISTURBED, DAMAGED},
        flight::{CELL_BITS, STRIDE, PATIENCE, SHOWN, SPENT, LEFTWARD, BLASTED, SHOVED, NAME_MASK, THROWN_UNREST, WATER_HEFT, SEAT_ROUNDS},
        random::{REACT, DECAY, LEVEL, ORDER, YIELD, SHARE, CREEP, SCATTER, WANDER, CERTAIN},
        pools::{DEAD_BAND, LEAST_RISE, FLOOD_HEAD, MAX_LID, RECORDS_PER_TILE, MAX_SURFACE, MAX_TOTAL, SHARE_MARGIN, NODE_MASK, HAS_RECORD, NO_SURFACE},
        sizes::{HEADER_WORDS, TILE_HEADER_WORDS, RECORD_WORDS, POOL_TILE_WORDS},
        lookouts::{LEFT_BITS},
        edits::{NO_REPORT, STROKES_PER_DISPATCH},
        events::{SLOT_WORDS},
        window::{FLYER_WORDS},
        limits::{MAX_WATCHED_REGIONS, MAX_EVENTS, MAX_MEASURED_SIDE}
    ];
    let signed = named![
        flight::{ONE, TOP_SPEED, NODE, MAX_PRESSURE, DROP, CALM, HARD_LANDING, DENSE, ALONE, GRID_SHARE, SAND_FRICTION, MOMENTUM},
        flight::{DRY_CLIFF_UNREST, SKID_FRICTION, GENTLE, IMPACT_GAIN, FLOW_GAIN, FALL_GAIN, MOST_MADE},
        flight::{OVERHANG_UNREST, FACE_UNREST, CLIFF_UNREST, TAKES_OFF, WET_TOLL, DRY_TOLL, AIR_TOLL, WET_FADE, DRY_FADE, SUPPORTED},
        bodies::{BLAST_WEIGHT, RIDING_ROWS, LOADING_ROWS, RAFT, GAP, CLOSE_BANK, PACKED, ACROSS_A_BODY, RIGHT_BANK}
    ];
    let wide = Layout::is_wide(rules.count);
    let word = |bytes: usize| bytes as u32 / 4;
    let own = [
        ("ITEMS_PER_GROUP", tuning.items_per_group()),
        ("THREADS_PER_TILE", tuning.threads_per_tile()),
        ("ALOFT_DEPTH", tuning.aloft_depth()),
        ("THREADS_PER_WORD", crate::passes::THREADS_PER_WORD),
        ("THREADS_PER_GROUP", THREADS_PER_GROUP),
        ("MASS_BITS", layout::MASS.bits),
        ("LEFT_CELLS_UNSHIFTED", rules::LEFT_CELLS[0]),
        ("LEFT_CELLS_SHIFTED", rules::LEFT_CELLS[1]),
        ("MODE_PAINT", Mode::Paint as u32),
        ("MODE_PAINT_MASS", Mode::PaintMass as u32),
        ("MODE_SET_MASS", Mode::SetMass as u32),
        ("MODE_WAKE", Mode::Wake as u32),
        ("MODE_FORCE", Mode::Force as u32),
        ("MODE_STAIN", Mode::Stain as u32),
        ("MODE_TAKE", Mode::Take as u32),
        ("OPEN_LEFT", Edges::LEFT.0.into()),
        ("OPEN_RIGHT", Edges::RIGHT.0.into()),
        ("OPEN_TOP", Edges::TOP.0.into()),
        ("OPEN_BOTTOM", Edges::BOTTOM.0.into()),
        ("EVENT_KINDS", EventKind::ALL.len() as u32),
        ("REACTED", EventKind::Reacted as u32),
        ("BURNT", EventKind::Burnt as u32),
        ("SETTLED", EventKind::Settled as u32),
        ("LANDED", EventKind::Landed as u32),
        ("LEFT_WORLD", EventKind::Left as u32),
        ("CAUSE_EDIT", Cause::Edit as u32),
        ("CAUSE_EXPLOSION", Cause::Explosion as u32),
        ("CAUSE_INERTIA", Cause::Inertia as u32),
        ("CAUSE_BODY", Cause::Body as u32),
        ("LIFT", Sum::Lift as u32),
        ("LIFT_MOMENT", Sum::LiftMoment as u32),
        ("WET_SIDES", Sum::WetSides as u32),
        ("WET_LEVELS", Sum::WetLevels as u32),
        ("WET_MOMENT", Sum::WetMoment as u32),
        ("WET_INERTIA", Sum::WetInertia as u32),
        ("WATERLINE", Sum::Waterline as u32),
        ("SQUEEZE", Sum::Squeeze as u32),
        ("BED", Sum::Bed as u32),
        ("BED_MOMENT", Sum::BedMoment as u32),
        ("BED_INERTIA", Sum::BedInertia as u32),
        ("BANKS", Sum::Banks as u32),
        ("JOLT_X", Sum::JoltX as u32),
        ("ROW_WORDS", crate::window::ROW_WORDS as u32),
        ("PAGES_ACROSS", PAGES_ACROSS),
        ("TALLY_WORDS", TALLY_WORDS),
        ("TO_ATLAS", TO_ATLAS),
        ("TO_TALLIES", TO_TALLIES),
        ("BRUSH_THROW", word(offset_of!(PackedBrush, throw))),
        ("BRUSH_CENTER", word(offset_of!(PackedBrush, center))),
        ("BRUSH_RADIUS", word(offset_of!(PackedBrush, radius))),
        ("BRUSH_POWER", word(offset_of!(PackedBrush, power))),
        ("BRUSH_MODE", word(offset_of!(PackedBrush, mode))),
        ("BRUSH_MATERIAL", word(offset_of!(PackedBrush, material))),
        ("BRUSH_MASS", word(offset_of!(PackedBrush, mass))),
        ("BRUSH_FILL", word(offset_of!(PackedBrush, fill))),
        ("BRUSH_KEY", word(offset_of!(PackedBrush, key))),
        ("BRUSH_REPORT", word(offset_of!(PackedBrush, report))),
        ("BRUSH_REPLACES", word(offset_of!(PackedBrush, replaces))),
        ("BRUSH_COLOR", word(offset_of!(PackedBrush, color))),
        ("BRUSH_COLORS", word(offset_of!(PackedBrush, colors))),
        ("BRUSH_LIMIT", word(offset_of!(PackedBrush, limit))),
        ("MATERIALS", rules.count as u32),
        ("VECS_PER_STRIP", 1 + u32::from(wide)),
        ("PLUG", rules.plug),
    ];
    let switches = [
        ("WIDE", wide),
        ("COLORED", extras.colors),
        ("TEXTURED", rules.textures.iter().any(Option::is_some)),
        ("LISTENING", extras.events),
        ("ANY_OPEN", extras.open_edges),
    ];
    let mut text = String::new();
    for (name, value) in shared.into_iter().chain(own) {
        let _ = writeln!(text, "const {name} = {value}u;");
    }
    for (name, value) in signed {
        let _ = writeln!(text, "const {name} = {value}i;");
    }
    for (name, value) in switches.into_iter().chain(rules.switches()) {
        let _ = writeln!(text, "const {name} = {value};");
    }
    // With eight materials the fourth plane is clear, and the compiler can drop all work on it.
    text + &format!(
        "const LOW_PLANES = vec4(~0u, ~0u, ~0u, {});\n",
        if rules.count > 8 { "~0u" } else { "0u" }
    )
}

fn field(field: Field) -> String {
    let (Field { name, shift, fresh, .. }, mask) = (field, field.mask());
    format!(
        "fn {name}_of(sidecar: Sidecar) -> u32 {{
            let stored = (sidecar >> {shift}u) & {mask}u;
            return select(stored, {fresh}u, stored == 0u);
        }}
        fn with_{name}(sidecar: Sidecar, value: u32) -> Sidecar {{
            return (sidecar & ~({mask}u << {shift}u)) | (select(value, 0u, value == {fresh}u) << {shift}u);
        }}\n"
    )
}

fn selectors(rules: &Rules) -> String {
    let mut text = String::new();
    for (bit, (name, selector)) in (FIRST_SET..).zip(rules.is.named()) {
        let cells = match selector.length() <= LONGEST_FORMULA {
            true => selector.wgsl(),
            false => format!("look_up(c, IN_{})", name.to_uppercase()),
        };
        let _ = writeln!(text, "const IN_{} = 1u << {bit}u;", name.to_uppercase());
        let _ = writeln!(text, "fn is_{name}(c: Cells) -> u32 {{ return {cells}; }}");
    }
    text
}

fn classes(rules: &Rules) -> String {
    let is = &rules.is;
    let all = [&is.loose, &is.mobile, &is.fluid, &is.rises].into_iter().chain(&rules.rank_bits);
    // One search finds them all, so it pays sooner than it does for each.
    let classes = if all.map(Selector::length).sum::<usize>() > 3 * LONGEST_FORMULA {
        "look_up_classes(c)".into()
    } else {
        let [low, high] = [0, 4].map(|first: usize| {
            let bit =
                |bit: usize| rules.rank_bits.get(first + bit).map_or("0u".into(), Selector::wgsl);
            format!("vec4({})", [0, 1, 2, 3].map(bit).join(", "))
        });
        format!(
            "Classes(vec4(is_loose(c), is_mobile(c), is_fluid(c), is_rises(c)), Rank({low}, {high}))"
        )
    };
    format!("fn classes(c: Cells) -> Classes {{ return {classes}; }}\n")
}

fn channels(rules: &Rules) -> String {
    let mut looks = String::new();
    for (number, channel) in rules.channels.iter().enumerate() {
        let (way, ahead) = if channel.rises { (rules::RISES, "up") } else { (0, "down") };
        let (kind, rank) =
            channel.displaces.map_or((way, 0), |rank| (way | rules::DISPLACES, rank));
        let _ = write!(looks, "view = look(view, {number}u, {kind}u, {rank}u, here, {ahead}); ");
    }
    let body = format!("var view = View(); {looks}return view;");
    format!(
        "fn look_in_every_channel(up: Traits, here: Traits, down: Traits) -> View {{ {body} }}\n"
    )
}
