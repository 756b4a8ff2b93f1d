// Writes the payloads of the bodies' own cells.

#import sim/bodies/atlas

// Writes some `words` of an entry, with a bit for each.
fn set_entry(at: u32, entry: Payload, words: u32) {
    for (var word = 0u; word < PAYLOAD_WORDS; word++) {
        if stores(word) && has(words, word) {
            atlas[atlas_word(word, at)] = entry[word];
        }
    }
}
