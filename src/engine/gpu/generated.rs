//! The WGSL that Rust prints: the numbers that both backends share, and the formulas for one set of materials.

use super::events::SLOT_WORDS;
use super::sizes::{Extras, HEADER_WORDS, UNIFORM};
use super::tuning::Tuning;
use crate::base::fixed::{CELL_BITS, ONE, TOP_SPEED};
use crate::base::limits::{MAX_EVENTS, MAX_WATCHED_REGIONS};
use crate::engine::feature::{Features, constants};
use crate::engine::params::REPEAT_EVERY;
use crate::engine::pass::THREADS_PER_WORD;
use crate::layout::payload::{COLOR, DENSE, PAYLOAD_WORDS, SIDECAR};
use crate::layout::{ACTED, FROM_LEFT, FULL, Field, Layout, MARGIN, MASS, NODE, STRIP, TILE};
use crate::rules::random::{
    CERTAIN, CREEP, DECAY, IGNITE, LEVEL, ORDER, REACT, SCATTER, SHARE, WANDER, YIELD,
};
use crate::rules::selector::Selector;
use crate::rules::{
    AGES, DISPLACES, EXPLODES, FILM, FIRST_SET, FLIES, FLUID, INERTIA, LEFT_CELLS, MIDDLE_HALF,
    PUSH_REACH, RISES, Rules, SAME_FIRE, SMOTHERED_HALVINGS, STATIC, TRACKED, WATER_HEFT,
};
use crate::storage::lookouts::LEFT_BITS;
use crate::{Edges, EventKind, layout, rules};
use std::collections::HashMap;
use std::fmt::Write;

/// The workgroup size of the passes that run over no list.
pub const THREADS_PER_GROUP: u32 = 64;
/// A driver compiles a formula again wherever it is used. Past this many operations it is quicker, to
/// compile and to run, to look up each material that a row holds.
const LONGEST_FORMULA: usize = 100;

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
                "struct Sizes {{ origin: vec2<i32>, padding: vec2<i32>, word_slots: vec4<u32>, {sizes} }}\n"
            ),
        ),
        ("payload", payload()),
        ("store_dense", store_dense()),
        ("selectors", selectors(rules)),
        ("classes", classes(rules)),
        ("channels", channels(rules)),
    ])
}

fn numbers(rules: &Rules, extras: Extras, tuning: Tuning) -> String {
    let wide = Layout::is_wide(rules.count);
    let mut text = [
        constants!("u": STRIP, TILE, MARGIN, FULL, FROM_LEFT, ACTED, MASS_BITS = MASS.bits),
        constants!("u": SIDECAR, COLOR, PAYLOAD_WORDS, CELL_BITS, LEFT_BITS),
        constants!("i": ONE, TOP_SPEED, NODE),
        constants!("u": STATIC, FLUID, RISES, TRACKED, DISPLACES, FLIES, INERTIA, EXPLODES, AGES),
        constants!("u": FILM, PUSH_REACH, SAME_FIRE, REPEAT_EVERY, MIDDLE_HALF, WATER_HEFT),
        constants!("u": LEFT_CELLS_UNSHIFTED = LEFT_CELLS[0], LEFT_CELLS_SHIFTED = LEFT_CELLS[1]),
        constants!("u": REACT, DECAY, LEVEL, ORDER, YIELD, SHARE, CREEP, SCATTER, WANDER, CERTAIN),
        constants!("u": IGNITE, SMOTHERED_HALVINGS),
        constants!("u": HEADER_WORDS, SLOT_WORDS, MAX_WATCHED_REGIONS, MAX_EVENTS),
        constants!("u": THREADS_PER_WORD, THREADS_PER_GROUP, ALOFT_DEPTH = tuning.aloft_depth()),
        constants!("u": ITEMS_PER_GROUP = tuning.items_per_group(), THREADS_PER_TILE = tuning.threads_per_tile()),
        constants!("u": OPEN_LEFT = Edges::LEFT.0, OPEN_RIGHT = Edges::RIGHT.0),
        constants!("u": OPEN_TOP = Edges::TOP.0, OPEN_BOTTOM = Edges::BOTTOM.0),
        constants!("u": EVENT_KINDS = EventKind::ALL.len(), LEFT_WORLD = EventKind::Left),
        constants!("u": REACTED = EventKind::Reacted, BURNT = EventKind::Burnt),
        constants!("u": SETTLED = EventKind::Settled, LANDED = EventKind::Landed),
        constants!("u": MATERIALS = rules.count, PLUG = rules.plug),
        constants!("u": VECS_PER_STRIP = 1 + u32::from(wide)),
    ]
    .concat();
    let switches = [
        ("WIDE", wide),
        ("TEXTURED", rules.textures.iter().any(Option::is_some)),
        ("LISTENING", extras.events),
        ("ANY_OPEN", extras.open_edges),
    ];
    for (name, value) in switches.into_iter().chain(rules.switches()) {
        let _ = writeln!(text, "const {name} = {value};");
    }
    // With eight materials the fourth plane is clear, and the compiler can drop all work on it.
    text + &format!(
        "const LOW_PLANES = vec4(~0u, ~0u, ~0u, {});\n",
        if rules.count > 8 { "~0u" } else { "0u" }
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
    format!(
        "alias Payload = vec{PAYLOAD_WORDS}<u32>;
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
