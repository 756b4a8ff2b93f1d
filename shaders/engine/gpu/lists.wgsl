// The layout of a list that passes run over: two headers, and then its items.
//
// A header is the counts of an indirect dispatch, and then the list's length. Ticks take turns with
// the two, so `mark` can empty one for the next tick while the other is in use.

#import generated/numbers
#import engine/params

const GROUPS = 0u;
const LENGTH = 3u;

// Where the header is in this tick, or in the next if `later` is 1.
fn header(later: u32) -> u32 {
    return ((params.serial + later) & 1u) * HEADER_WORDS;
}
