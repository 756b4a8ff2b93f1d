// How each material takes heat, and the word in which a cell keeps it. The twin describes the fields, and
// `src/base/heat.rs` the word.

#import generated/numbers

struct Thermal {
    @align(16) own: i32,
    low: i32,
    high: i32,
    ignites_at: i32,
    latent_below: i32,
    latent_above: i32,
    below: u32,
    above: u32,
    ease: i32,
    lightness: i32,
    recovery: u32,
    flags: u32,
}

#uniform thermals: array<Thermal, 256>

fn rise_of(heat: u32) -> i32 {
    return i32(heat) >> REMAINDER_BITS;
}

fn remainder_of(heat: u32, mass: u32) -> u32 {
    return min(heat & ((1u << REMAINDER_BITS) - 1u), 2u * mass - 1u);
}

fn content_of(heat: u32, mass: u32) -> i32 {
    return rise_of(heat) * i32(mass) + i32(remainder_of(heat, mass));
}

// The content that goes with `amount` of a cell's `mass`.
fn portion_of(heat: u32, mass: u32, amount: u32) -> i32 {
    return rise_of(heat) * i32(amount) + i32(remainder_of(heat, mass) * amount / mass);
}

fn heat_of_content(content: i32, mass: u32) -> u32 {
    let biased = u32(content) + RISE_BIAS * mass;
    let whole = biased / mass;
    return ((whole - RISE_BIAS) << REMAINDER_BITS) | (biased - whole * mass);
}

fn temperature_of(id: u32, heat: u32) -> i32 {
    return clamp(thermals[id].own + rise_of(heat), thermals[id].low, thermals[id].high);
}

// The heat of a cell at a temperature, which counts latent heat too.
fn heat_at(id: u32, temperature: i32) -> u32 {
    let held = clamp(temperature, COLDEST - thermals[id].latent_below, HOTTEST + thermals[id].latent_above);
    return u32(held - thermals[id].own) << REMAINDER_BITS;
}

// A cell's heat once an edit or a reaction has added some steps.
fn warmed(id: u32, heat: u32, by: i32) -> u32 {
    return heat_at(id, thermals[id].own + rise_of(heat) + by);
}
