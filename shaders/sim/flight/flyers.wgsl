// The records of the cells in flight, in no fixed order. The twin describes them.

#import storage/grain
#import engine/gpu/lists
#import sim/flight/constants
#buffer flyers: array<Flyer>
#buffer list: array<u32>

struct Flyer {
    at: vec2<i32>,
    velocity: vec2<i32>,
    name: u32,
    pressure: i32,
    // A byte each, from the lowest.
    bytes: u32,
    // As a vector it would need padding.
    payload: PackedPayload,
}

const ID = 0u;
const FLAGS = 8u;
const UNREST = 16u;
const WAITED = 24u;

fn byte_of(flyer: Flyer, which: u32) -> u32 {
    return (flyer.bytes >> which) & 255u;
}

fn set_byte(flyer: ptr<function, Flyer>, which: u32, value: u32) {
    (*flyer).bytes = pick(255u << which, value << which, (*flyer).bytes);
}

fn flagged(flyer: Flyer, flag: u32) -> bool {
    return (flyer.bytes & (flag << FLAGS)) != 0u;
}

fn set_flag(flyer: ptr<function, Flyer>, flag: u32, on: bool) {
    (*flyer).bytes = pick(flag << FLAGS, when(on), (*flyer).bytes);
}

fn place_of(flyer: Flyer) -> vec2<i32> {
    return flyer.at >> vec2(CELL_BITS);
}

fn is_gone(flyer: Flyer) -> bool {
    return byte_of(flyer, ID) == 0u && !flagged(flyer, SHOWN);
}

fn is_held(flyer: Flyer) -> bool {
    return byte_of(flyer, WAITED) == PATIENCE;
}

fn load_of(flyer: Flyer) -> Grain {
    return Grain(byte_of(flyer, ID), 0u, unpack_payload(flyer.payload));
}

fn hold(flyer: ptr<function, Flyer>, grain: Grain) {
    set_byte(flyer, ID, grain.id);
    (*flyer).payload = pack_payload(grain.payload);
}

// For a pass over the flyers: the one in a slot, or one that is gone if the slot is past the last.
fn flyer_in(slot: u32) -> Flyer {
    if slot >= list[header(0u) + LENGTH] {
        return Flyer();
    }
    return flyers[slot];
}
