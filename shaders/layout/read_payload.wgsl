// Reads the words that travel with a cell. `src/payload.rs` describes them.

#import layout/mod
#import generated/payload
// An array for each word that the world stores, with an item for each cell. In air, a dense word may be anything.
#buffer payloads: array<u32>

// A uniform says which words there are, so that a world can gain one with no new shader.
fn stores(word: u32) -> bool {
    return sizes.word_slots[word] != ALL;
}

// Of a word that is stored, and a `cell_index`.
fn word_index(word: u32, at: u32) -> u32 {
    return sizes.word_slots[word] * sizes.width * sizes.height + at;
}

fn carries_sidecar(payload: Payload) -> bool {
    return payload[SIDECAR] != 0u;
}

// Of a cell that is not air, in a world that stores heat.
fn load_heat(x: i32, y: i32) -> u32 {
    return payloads[word_index(HEAT, cell_index(x, y))];
}

// A cell's sidecar, with the other words zero. The sidecars come first in a world that has any.
fn load_sidecar(at: u32) -> Payload {
    var payload = Payload();
    payload[SIDECAR] = payloads[at];
    return payload;
}
