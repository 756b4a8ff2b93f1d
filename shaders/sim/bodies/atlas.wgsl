// The bodies' own cells. An *entry* is a cell's payload, with its id in the low byte of the sidecar.

#import storage/grain
#import sim/bodies/constants
// For each body, where each of its pages starts, in rows of PAGES_ACROSS. The pages follow, for one word of the
// payload after another.
#buffer atlas: array<u32>

fn atlas_index(number: u32, cell: vec2<i32>) -> u32 {
    let at = vec2<u32>(cell);
    let page = atlas[(number * PAGES_ACROSS + at.y / PAGE) * PAGES_ACROSS + at.x / PAGE];
    return page + at.y % PAGE * PAGE + at.x % PAGE;
}

// Air outside the body.
fn word_at(number: u32, body: Placed, cell: vec2<i32>) -> u32 {
    if !holds(body, cell) {
        return 0u;
    }
    return atlas[atlas_index(number, cell)];
}

// Of a word that is stored, and an `atlas_index`.
fn atlas_word(word: u32, at: u32) -> u32 {
    return sizes.word_slots[word] * ATLAS_CELLS + at;
}

fn entry_at(at: u32) -> Payload {
    var entry = Payload();
    for (var word = 0u; word < PAYLOAD_WORDS; word++) {
        if stores(word) {
            entry = with_word(entry, word, atlas[atlas_word(word, at)]);
        }
    }
    return entry;
}

// Whether it has a cell at a place near its box.
fn covers(number: u32, body: Placed, at: vec2<i32>) -> bool {
    return word_at(number, body, shown_at(body, at)) != 0u;
}

// Those of some `cells` of a block row that it covers.
fn covered(number: u32, body: Placed, start: vec2<i32>, cells: u32) -> u32 {
    var all = 0u;
    for (var left = cells & near(body, start, 0); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        all |= u32(covers(number, body, start + vec2(i32(bit), 0))) << bit;
    }
    return all;
}
