//! Assembles each pass's WGSL: the numbers and material formulas of one world, then its files.

use super::edits::{self, PackedBrush};
use super::map::{self, Map};
use crate::bitmap::lookouts;
use crate::edit::Mode;
use crate::rules::{self, Pass, Rules, Selector, pools, random};
use crate::{layout, limits};
use std::fmt::Write;
use std::mem::offset_of;

/// Tiles along x in a workgroup. Neighbouring threads take neighbouring tiles, so loads coalesce.
pub const TILES_PER_GROUP: u32 = 32;

macro_rules! shaders {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*)
    };
}

/// The files that a pass needs beside the common ones. Passes with the same files share a module.
pub fn files(pass: Pass) -> &'static str {
    match pass {
        Pass::Mark | Pass::PoolList => shaders!("pool_forest", "mark"),
        Pass::React => shaders!("cells", "react"),
        Pass::Ignite | Pass::Burn => shaders!("cells", "burn"),
        Pass::Fall => shaders!("cells", "traits", "fall"),
        Pass::Flow => shaders!("cells", "traits", "lookouts", "slide", "slide_mass", "flow"),
        Pass::Relay => shaders!("cells", "traits", "lookouts", "relay"),
        Pass::PoolLabel | Pass::PoolJoin | Pass::PoolGauge | Pass::PoolFlood | Pass::PoolSeat => {
            shaders!(
                "cells",
                "traits",
                "pool_forest",
                "pool_rows",
                "pool_flood",
                "pool_lids",
                "pool_find"
            )
        }
        Pass::PoolMeasure | Pass::PoolBid | Pass::PoolShare | Pass::PoolLevel | Pass::PoolLift => {
            shaders!("pool_forest", "pool_rows", "pool_cells", "pool_level", "pool_lift")
        }
        Pass::Finish => shaders!("cells", "finish"),
        Pass::Edit => shaders!("cells", "edit"),
        Pass::Gather | Pass::CopyTiles => shaders!("cells", "gather"),
    }
}

pub fn source(pass: Pass, map: &Map, rules: &Rules) -> String {
    let files = files(pass);
    let mut source = numbers(map, rules) + shaders!("common", "random", "flags") + files;
    if files.contains("struct Cells") {
        source += &formulas(rules);
    }
    if files.contains("struct View") {
        source += &channels(rules);
    }
    source
}

fn numbers(map: &Map, rules: &Rules) -> String {
    macro_rules! named {
        ($($module:ident :: { $($name:ident),* }),*) => {
            [$($((stringify!($name), $module::$name as u32)),*),*]
        };
    }
    let shared = named![
        layout::{STRIP, TILE, MARGIN, FULL, MASS_MASK, TIMER_SHIFT, TIMER_MASK, PENDING_SHIFT},
        rules::{STATIC, FLUID, RISES, TRACKED, DISPLACES, FILM, PUSH_REACH, SAME_FIRE, ROUNDS, REPEAT_EVERY, MIDDLE_HALF},
        random::{REACT, DECAY, LEVEL, ORDER, YIELD, SHARE},
        pools::{DEAD_BAND, LEAST_RISE, FLOOD_HEAD, MAX_LID, SEATS, MAX_SURFACE, MAX_TOTAL, SHARE_MARGIN, NODE_MASK, SEATED, NO_SURFACE},
        map::{ROW_MASKS, TILE_NOTES, RECORD_WORDS, POOL_TILE_WORDS, AWAKE_COUNT, POOL_COUNT, SURFACE_COUNT, RELAY_COUNT, NEXT_ROUND, OUT_OF_ORDER},
        lookouts::{LEFT_BITS},
        edits::{NO_REPORT},
        limits::{MAX_WATCHED_REGIONS}
    ];
    let layout = map.layout;
    let word = |bytes: usize| bytes as u32 / 4;
    let own = [
        ("TILES_PER_GROUP", TILES_PER_GROUP),
        ("LEFT_CELLS_UNSHIFTED", rules::LEFT_CELLS[0]),
        ("LEFT_CELLS_SHIFTED", rules::LEFT_CELLS[1]),
        ("MODE_PAINT", Mode::Paint as u32),
        ("MODE_SET_MASS", Mode::SetMass as u32),
        ("MODE_WAKE", Mode::Wake as u32),
        ("BRUSH_MODE", word(offset_of!(PackedBrush, mode))),
        ("BRUSH_MATERIAL", word(offset_of!(PackedBrush, material))),
        ("BRUSH_MASS", word(offset_of!(PackedBrush, mass))),
        ("BRUSH_FILL", word(offset_of!(PackedBrush, fill))),
        ("BRUSH_KEY", word(offset_of!(PackedBrush, key))),
        ("BRUSH_REPORT", word(offset_of!(PackedBrush, report))),
        ("BRUSH_REPLACES", word(offset_of!(PackedBrush, replaces))),
        ("MATERIALS", rules.count as u32),
        ("WIDTH", layout.width),
        ("HEIGHT", layout.height),
        ("STRIPS_ACROSS", layout.strips_across()),
        ("VECS_PER_STRIP", layout.vecs_per_strip()),
        ("TILES_ACROSS", layout.tiles_across),
        ("TILES_DOWN", layout.tiles_down),
        ("TILES", layout.tiles()),
        ("TILE_PITCH", map.tile_words / layout.tiles_down),
        ("TILE_WORDS", map.tile_words),
        ("CHUNK_SIZE", map.grid.chunk_size()),
        ("CHUNK_PITCH", map.chunk_words / map.grid.chunks_down()),
        ("CHUNK_WORDS", map.chunk_words),
        ("NOTES", map.notes),
        ("STIRRED", map.stirred),
        ("UNREAD", map.unread),
        ("UNREAD_STATIC", map.unread_static),
        ("DIRTY", map.dirty),
        ("VISUAL", map.visual),
        ("AWAKE_LIST", map.awake_list),
        ("POOL_LIST", map.pool_list),
        ("SURFACE_LIST", map.surface_list),
        ("CALLED", map.called),
        ("RELAY_LIST", map.relay_list),
        ("ROW_CALLS", map.row_calls),
        ("COLUMN_CALLS", map.column_calls),
        ("OUTCOMES", map.outcomes),
    ];
    let switches = [
        ("WIDE", layout.wide),
        ("ANY_TRACKED", map.tracked),
        ("ANY_DISPLACES", !rules.is.displaces.is_empty()),
        ("ANY_FLOATS", !rules.is.floats.is_empty()),
        ("ANY_SETTLES", !rules.is.settles.is_empty()),
    ];
    let mut text = String::new();
    for (name, value) in shared.into_iter().chain(own) {
        let _ = writeln!(text, "const {name} = {value}u;");
    }
    for (name, value) in switches {
        let _ = writeln!(text, "const {name} = {value};");
    }
    // With eight materials the fourth plane is clear, and the compiler can drop all work on it.
    text + &format!(
        "const LOW_PLANES = vec4(ALL, ALL, ALL, {});\n",
        if rules.count > 8 { "ALL" } else { "0u" }
    )
}

fn formulas(rules: &Rules) -> String {
    let mut text = String::new();
    for (name, selector) in rules.is.named() {
        let _ = writeln!(text, "fn is_{name}(c: Cells) -> u32 {{ return {}; }}", selector.wgsl());
    }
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
        let _ = write!(looks, " | look({number}u, {kind}u, {rank}u, here, {ahead})");
    }
    let body = format!("let all = vec2(0u){looks}; return View(all.x, all.y);");
    format!(
        "fn look_in_every_channel(up: Traits, here: Traits, down: Traits) -> View {{ {body} }}\n"
    )
}
