// Adds up what happens to cells, by region, kind and material. Sums and maxima do not depend on the order
// of threads.

#import storage/flags
#import storage/grain

// A slot is its steps of mass in two words, its tick, and the greatest of ~x, ~y, x and y.
const SLOT_TICK = 2u;
const SLOT_EXTREMES = 3u;

// A number in two words. The carries of many threads add up alike in any order.
fn add_wide(at: u32, term: u32) {
    if atomicAdd(&flags[at], term) > ~term {
        atomicAdd(&flags[at + 1u], 1u);
    }
}

// Counts a cell, at a place in the world.
fn note(kind: u32, grain: Grain, at: vec2<i32>) {
    if !LISTENING || grain.id == 0u {
        return;
    }
    // After their count, each listener is its first cell and the one after its last, with y in the upper half.
    for (var listener = 0u; listener < atomicLoad(&flags[sizes.listeners]); listener++) {
        let corners = vec2(atomicLoad(&flags[sizes.listeners + 2u * listener + 1u]), atomicLoad(&flags[sizes.listeners + 2u * listener + 2u]));
        let across = vec2<i32>(corners & vec2(0xffffu));
        let down = vec2<i32>(corners >> vec2(16u));
        if at.x >= across[0] && at.x < across[1] && at.y >= down[0] && at.y < down[1] {
            let slot = sizes.event_slots + ((listener * EVENT_KINDS + kind) * MATERIAL_IDS + grain.id) * SLOT_WORDS;
            add_wide(slot, mass_of(grain.payload));
            atomicStore(&flags[slot + SLOT_TICK], params.number);
            // No loop, since with every region listening it would come near llvmpipe's limit on iterations.
            atomicMax(&flags[slot + SLOT_EXTREMES], ~u32(at.x));
            atomicMax(&flags[slot + SLOT_EXTREMES + 1u], ~u32(at.y));
            atomicMax(&flags[slot + SLOT_EXTREMES + 2u], u32(at.x));
            atomicMax(&flags[slot + SLOT_EXTREMES + 3u], u32(at.y));
        }
    }
}

fn count_lost(grain: Grain) {
    add_wide(sizes.lost + 4u * grain.id, 1u);
    add_wide(sizes.lost + 4u * grain.id + 2u, mass_of(grain.payload));
}

// Counts a cell that has left the world.
fn lose(grain: Grain, at: vec2<i32>) {
    count_lost(grain);
    note(LEFT_WORLD, grain, at);
}
