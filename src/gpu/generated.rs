//! The WGSL that Rust prints: the numbers that both backends share, and one world's sizes and formulas.

use super::bodies::{PAGES_ACROSS, TALLY_WORDS, TO_ATLAS, TO_TALLIES};
use super::edits::{self, PackedBrush};
use super::events;
use super::sizes::{self, Sizes};
use crate::bitmap::lookouts;
use crate::bitmap::throw::Cause;
use crate::edit::Mode;
use crate::layout::{self, Field};
use crate::rules::{self, Rules, Selector, bodies, bodies::Sum, flight, pools, random};
use crate::{Edges, EventKind, limits};
use std::collections::HashMap;
use std::fmt::Write;
use std::mem::offset_of;

/// Items of a list along x in a workgroup.
const ITEMS_PER_GROUP: u32 = 32;
/// Threads along y, in the passes whose threads share a tile's rows.
const THREADS_PER_TILE: u32 = 8;
/// The workgroup size of the passes that run over no list.
pub const THREADS_PER_GROUP: u32 = 64;

/// What a shader gets for `#import generated/NAME`, by name.
pub type Generated = HashMap<&'static str, String>;

pub fn all(sizes: &Sizes, rules: &Rules) -> Generated {
    HashMap::from([
        ("numbers", numbers(sizes, rules)),
        ("fields", layout::FIELDS.map(field).concat()),
        ("selectors", selectors(rules)),
        ("ranks", ranks(rules)),
        ("channels", channels(rules)),
    ])
}

fn numbers(sizes: &Sizes, rules: &Rules) -> String {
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
        flight::{CELL_BITS, STRIDE, PATIENCE, SHOWN, SPENT, LEFTWARD, SHOVED, NAME_MASK, THROWN_UNREST, WATER_HEFT, SEAT_ROUNDS},
        random::{REACT, DECAY, LEVEL, ORDER, YIELD, SHARE, CREEP, SCATTER, WANDER, CERTAIN},
        pools::{DEAD_BAND, LEAST_RISE, FLOOD_HEAD, MAX_LID, RECORDS_PER_TILE, MAX_SURFACE, MAX_TOTAL, SHARE_MARGIN, NODE_MASK, HAS_RECORD, NO_SURFACE},
        sizes::{HEADER_WORDS, TILE_HEADER_WORDS, RECORD_WORDS, POOL_TILE_WORDS},
        lookouts::{LEFT_BITS},
        edits::{NO_REPORT, STROKES_PER_DISPATCH},
        events::{SLOT_WORDS},
        limits::{MAX_WATCHED_REGIONS, MAX_EVENTS, MAX_MEASURED_SIDE}
    ];
    let signed = named![
        flight::{ONE, TOP_SPEED, NODE, MAX_PRESSURE, DROP, CALM, HARD_LANDING, DENSE, ALONE, GRID_SHARE, SAND_FRICTION, MOMENTUM},
        flight::{OVERHANG_UNREST, FACE_UNREST, CLIFF_UNREST, TAKES_OFF, WET_TOLL, DRY_TOLL, AIR_TOLL, WET_FADE, DRY_FADE},
        bodies::{BLAST_WEIGHT, RIDING_ROWS, LOADING_ROWS, RAFT, GAP, ACROSS_A_BODY, RIGHT_BANK}
    ];
    let layout = sizes.layout;
    let word = |bytes: usize| bytes as u32 / 4;
    let own = [
        ("ITEMS_PER_GROUP", ITEMS_PER_GROUP),
        ("THREADS_PER_TILE", THREADS_PER_TILE),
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
        ("BED", Sum::Bed as u32),
        ("BED_MOMENT", Sum::BedMoment as u32),
        ("BED_INERTIA", Sum::BedInertia as u32),
        ("BANKS", Sum::Banks as u32),
        ("JOLT_X", Sum::JoltX as u32),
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
        ("WIDTH", layout.width),
        ("HEIGHT", layout.height),
        ("STRIPS_ACROSS", layout.strips_across()),
        ("VECS_PER_STRIP", layout.vecs_per_strip()),
        ("TILES_ACROSS", layout.tiles_across),
        ("TILES_DOWN", layout.tiles_down),
        ("TILES", layout.tiles()),
        ("TILE_PITCH", sizes.tile_words / layout.tiles_down),
        ("TILE_WORDS", sizes.tile_words),
        ("CHUNK_SIZE", sizes.grid.chunk_size()),
        ("CHUNK_PITCH", sizes.chunk_words / sizes.grid.chunks_down()),
        ("CHUNK_WORDS", sizes.chunk_words),
        ("STIRRED", sizes.stirred),
        ("UNREAD", sizes.unread),
        ("UNREAD_STATIC", sizes.unread_static),
        ("DIRTY", sizes.dirty),
        ("VISUAL", sizes.visual),
        ("CALLED", sizes.called),
        ("ROW_CALLS", sizes.row_calls),
        ("COLUMN_CALLS", sizes.column_calls),
        ("FUSES", sizes.fuses),
        ("LOST", sizes.lost),
        ("LISTENERS", sizes.listeners),
        ("EVENT_SLOTS", sizes.event_slots),
        ("BUSY", sizes.ledger.busy),
        ("BAND_COUNTS", sizes.ledger.band_counts),
        ("TILE_COUNTS", sizes.ledger.tile_counts),
        ("TILE_RANKS", sizes.ledger.tile_ranks),
        ("ROW_COUNTS", sizes.ledger.row_counts),
        ("GAPS", sizes.ledger.gaps),
        ("NODES_ACROSS", layout.nodes_across()),
        ("PLUG", rules.plug),
    ];
    let switches = [
        ("WIDE", layout.wide),
        ("COLORED", sizes.extras.colors),
        ("TEXTURED", sizes.texels > 0),
        ("LISTENING", sizes.extras.events),
        ("ANY_OPEN", sizes.extras.open_edges),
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
    for (name, selector) in rules.is.named() {
        let _ = writeln!(text, "fn is_{name}(c: Cells) -> u32 {{ return {}; }}", selector.wgsl());
    }
    text
}

fn ranks(rules: &Rules) -> String {
    let mut text = String::new();
    for (name, first) in [("low", 0), ("high", 4)] {
        let bits = [0, 1, 2, 3]
            .map(|bit| rules.rank_bits.get(first + bit).map_or("0u".into(), Selector::wgsl));
        let _ = writeln!(
            text,
            "fn rank_{name}(c: Cells) -> vec4<u32> {{ return vec4({}); }}",
            bits.join(", ")
        );
    }
    text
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
