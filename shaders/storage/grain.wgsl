// One cell out of its row, with all that it carries.

#import layout/read_payload
#import rules/mod
#import rules/thermal
#import engine/params
#import rules/random

struct Grain {
    id: u32,
    // LEFT, RIGHT or 0: the way that it last moved sideways. Both, if it is displaced or FLYING.
    heading: u32,
    payload: Payload,
}

const LEFT = 1u;
const RIGHT = 2u;
// The heading of a flying cell that shows in the grid until the next tick.
const FLYING = 3u;
// The heading of a static cell that belongs to a body.
const IN_BODY = RIGHT;

// In the units of an entry's density.
fn weight_of(grain: Grain) -> i32 {
    return i32(entries[grain.id].density * mass_of(grain.payload) / FULL);
}

// What stands in a flying cell's place while the cells in the grid move, to keep them out of it. No other
// static cell has its heading.
fn plug() -> Grain {
    return Grain(PLUG, select(LEFT, 0u, PLUG == 0u), Payload());
}

// The heat that gives a cell of the material `id` the `old` one's temperature. What is made of air starts at its
// own, as fire does.
fn heat_as(old: Grain, id: u32) -> u32 {
    if !stores(HEAT) || old.id == 0u || id == 0u || (thermals[id].flags & STARTS_FRESH) != 0u {
        return 0u;
    }
    return heat_at(id, temperature_of(old.id, old.payload[HEAT]));
}

// What a cell is as another material, which keeps the mass if it is tracked. If not, a partly full cell
// makes a whole one that often, and otherwise air. It has yet to be dyed.
fn changed_to(old: Grain, id: u32, x: i32, y: i32) -> Grain {
    let tracked = is(entries[id], TRACKED);
    let mass = mass_of(old.payload);
    let made = CLASSIC || tracked || roll_share(params.key ^ YIELD ^ id, x, y, mass, FULL);
    var grain = Grain(select(0u, id, made), 0u, with_mass(Payload(), select(FULL, mass, tracked)));
    grain.payload[HEAT] = heat_as(old, grain.id);
    return grain;
}
