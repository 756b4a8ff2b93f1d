//! The WGSL that Rust prints: the numbers that both backends share, and the formulas for the classic materials.

use super::events::SLOT_WORDS;
use super::packet::MOST_REGIONS;
use super::sizes::{Extras, HEADER_WORDS, UNIFORM};
use super::tuning::Tuning;
use crate::base::fixed::{CELL_BITS, ONE, TOP_SPEED};
use crate::base::heat::{COLDEST, HOTTEST, KELVIN, REMAINDER_BITS, RISE_BIAS};
use crate::base::limits::MAX_EVENTS;
use crate::engine::feature::{Features, constants};
use crate::engine::params::REPEAT_EVERY;
use crate::engine::pass::THREADS_PER_WORD;
use crate::layout::payload::{COLOR, DENSE, HEAT, PAYLOAD_WORDS, SIDECAR};
use crate::layout::{ACTED, FROM_LEFT, FULL, Field, Layout, MARGIN, MASS, NODE, STRIP, TILE};
use crate::rules::outcomes::{
    ABOVE, BELOW, BESIDE, FIRST_SUITS, GIVES_HEAT, KEEPS_COLOR, NEAR_EITHER, NEXT_ROLL,
    SECOND_SUITS,
};
use crate::rules::random::{
    CERTAIN, CREEP, DECAY, IGNITE, LEVEL, ORDER, REACT, SCATTER, SHARE, WANDER, YIELD,
};
use crate::rules::selector::Selector;
use crate::rules::thermal::STARTS_FRESH;
use crate::rules::{
    AGES, DISPLACES, EXPLODES, FILM, FIRST_SET, FLIES, FLUID, INERTIA, LEFT_CELLS, MIDDLE_HALF,
    PUSH_REACH, RISES, Rules, SAME_FIRE, SMOTHERED_HALVINGS, STATIC, TRACKED, WATER_HEFT,
};
use crate::storage::lookouts::LEFT_BITS;
use crate::{Edges, EventKind, layout};
use std::collections::HashMap;
use std::fmt::Write;

/// The workgroup size of the passes that run over no list.
pub const THREADS_PER_GROUP: u32 = 64;

/// What a shader gets for `#import generated/NAME`, by name.
pub type Generated = HashMap<&'static str, String>;

pub fn all(rules: &Rules, extras: Extras, tuning: Tuning, features: Features) -> Generated {
    let sizes = UNIFORM.map(|(name, _)| format!("{name}: u32,")).concat();
    HashMap::from([
        (
            "numbers",
            numbers(rules, extras, tuning)
                + &String::from_iter(features.0.iter().map(|feature| (feature.constants)())),
        ),
        // GLSL has no `@size`, so the padding is a field.
        (
            "sizes",
            format!(
                "struct Sizes {{
                    origin: vec2<i32>, padding: vec2<i32>, word_slots: vec4<u32>,
                    materials: u32, channels: u32, more_padding: vec2<u32>, channel_kinds: array<vec4<u32>, 4>,
                    {sizes}
                }}\n"
            ),
        ),
        ("payload", payload()),
        ("store_dense", store_dense()),
        ("selectors", selectors(rules)),
        ("classes", classes(rules)),
    ])
}

fn numbers(rules: &Rules, extras: Extras, tuning: Tuning) -> String {
    let wide = Layout::is_wide(rules.count);
    let mut text = [
        constants!("u": STRIP, TILE, MARGIN, FULL, FROM_LEFT, ACTED, MASS_BITS = MASS.bits),
        constants!("u": SIDECAR, COLOR, HEAT, PAYLOAD_WORDS, CELL_BITS, LEFT_BITS),
        constants!("i": ONE, TOP_SPEED, NODE),
        constants!("u": STATIC, FLUID, RISES, TRACKED, DISPLACES, FLIES, INERTIA, EXPLODES, AGES),
        constants!("u": FILM, PUSH_REACH, SAME_FIRE, REPEAT_EVERY, MIDDLE_HALF, WATER_HEFT),
        constants!("u": LEFT_CELLS_UNSHIFTED = LEFT_CELLS[0], LEFT_CELLS_SHIFTED = LEFT_CELLS[1]),
        constants!("u": REACT, DECAY, LEVEL, ORDER, YIELD, SHARE, CREEP, SCATTER, WANDER, CERTAIN),
        constants!("u": NEAR_EITHER, BESIDE, BELOW, ABOVE, KEEPS_COLOR, NEXT_ROLL),
        constants!("u": FIRST_SUITS, SECOND_SUITS, GIVES_HEAT, STARTS_FRESH, REMAINDER_BITS, RISE_BIAS),
        constants!("i": KELVIN, COLDEST, HOTTEST),
        constants!("u": IGNITE, SMOTHERED_HALVINGS),
        constants!("u": HEADER_WORDS, SLOT_WORDS, MOST_REGIONS, MAX_EVENTS),
        constants!("u": THREADS_PER_WORD, THREADS_PER_GROUP, ALOFT_DEPTH = tuning.aloft_depth()),
        constants!("u": ITEMS_PER_GROUP = tuning.items_per_group(), THREADS_PER_TILE = tuning.threads_per_tile()),
        constants!("u": OPEN_LEFT = Edges::LEFT.0, OPEN_RIGHT = Edges::RIGHT.0),
        constants!("u": OPEN_TOP = Edges::TOP.0, OPEN_BOTTOM = Edges::BOTTOM.0),
        constants!("u": EVENT_KINDS = EventKind::ALL.len(), LEFT_WORLD = EventKind::Left),
        constants!("u": REACTED = EventKind::Reacted, BURNT = EventKind::Burnt),
        constants!("u": SETTLED = EventKind::Settled, LANDED = EventKind::Landed),
        constants!("u": MATERIAL_IDS = Layout { wide, ..Layout::default() }.material_ids()),
        constants!("u": PLUG = rules.plug, PHASES_AT_ONCE = tuning.phases_at_once()),
        constants!("u": VECS_PER_STRIP = 1 + u32::from(wide)),
    ]
    .concat();
    let switches = [
        ("WIDE", wide),
        ("CLASSIC", rules.is_classic()),
        ("TEXTURED", rules.textures.iter().any(Option::is_some)),
        ("LISTENING", extras.events),
        ("ANY_OPEN", extras.open_edges),
    ];
    for (name, value) in switches {
        let _ = writeln!(text, "const {name} = {value};");
    }
    // With eight materials the fourth plane is clear, and the compiler can drop all work on it.
    text + &format!(
        "const LOW_PLANES = vec4(~0u, ~0u, ~0u, {});\n",
        if rules.is_classic() { "0u" } else { "~0u" }
    )
}

/// A `line` for each dense word, which takes the place of `#`. A loop would count toward the iterations
/// that llvmpipe allows a thread.
fn for_dense(line: &str) -> String {
    DENSE.map(|word| line.replace('#', &format!("{word}u"))).collect()
}

fn payload() -> String {
    let any = for_dense(" || stores(#)");
    let load = for_dense("if stores(#) { payload[#] = payloads[word_index(#, at)]; } ");
    let each = |of: fn(usize) -> String| Vec::from_iter((0..PAYLOAD_WORDS).map(of)).join(", ");
    let (words, items) = (each(|word| format!("{word}u")), each(|word| format!("words[{word}]")));
    format!(
        "alias Payload = vec{PAYLOAD_WORDS}<u32>;
        fn with_word(old: Payload, word: u32, value: u32) -> Payload {{
            return select(old, Payload(value), Payload({words}) == Payload(word));
        }}
        alias PackedPayload = array<u32, {PAYLOAD_WORDS}>;
        fn pack_payload(words: Payload) -> PackedPayload {{ return PackedPayload({items}); }}
        fn unpack_payload(words: PackedPayload) -> Payload {{ return Payload({items}); }}
        fn stores_dense() -> bool {{ return false{any}; }}
        fn load_dense(at: u32) -> Payload {{ var payload = Payload(); {load}return payload; }}\n"
    ) + &layout::FIELDS.map(field).concat()
}

fn store_dense() -> String {
    let store = for_dense("if stores(#) { payloads[word_index(#, at)] = payload[#]; } ");
    format!("fn store_dense(at: u32, payload: Payload) {{ {store}}}\n")
}

fn field(field: Field) -> String {
    let (Field { name, word, shift, fresh, .. }, mask) = (field, field.mask());
    format!(
        "fn {name}_of(payload: Payload) -> u32 {{
            let stored = (payload[{word}] >> {shift}u) & {mask}u;
            return select(stored, {fresh}u, stored == 0u);
        }}
        fn with_{name}(old: Payload, value: u32) -> Payload {{
            var payload = old;
            payload[{word}] = (old[{word}] & ~({mask}u << {shift}u)) | (select(value, 0u, value == {fresh}u) << {shift}u);
            return payload;
        }}\n"
    )
}

fn selectors(rules: &Rules) -> String {
    let mut text = String::new();
    for (bit, (name, selector)) in (FIRST_SET..).zip(rules.is.named()) {
        let cells = match rules.is_classic() {
            true => selector.wgsl(),
            false => format!("look_up(c, vec4(IN_{})).x", name.to_uppercase()),
        };
        let _ = writeln!(text, "const IN_{} = 1u << {bit}u;", name.to_uppercase());
        let _ = writeln!(text, "fn is_{name}(c: Cells) -> u32 {{ return {cells}; }}");
    }
    text
}

fn classes(rules: &Rules) -> String {
    let classes = if rules.is_classic() {
        let bit = |bit: usize| rules.rank_bits.get(bit).map_or("0u".into(), Selector::wgsl);
        format!(
            "Classes(
                vec4(is_loose(c), is_mobile(c), is_fluid(c), is_rises(c)),
                Rank(vec4({}), vec4(0u)),
                vec3(is_presses(c), 0u, 0u),
            )",
            [0, 1, 2, 3].map(bit).join(", ")
        )
    } else {
        "look_up_classes(c)".into()
    };
    format!("fn classes(c: Cells) -> Classes {{ return {classes}; }}\n")
}
