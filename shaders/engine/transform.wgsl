// Changes a cell's material, by a reaction, fire, heat, decay or settling.

#import storage/colors
#import storage/events
#import storage/flags
#import storage/heat
#import engine/moves

// The `product` is an id, with KEEPS_COLOR or without.
fn transform(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, product: u32) {
    let id = product & 0xffu;
    let old = pick_up(*c, x, y, bit);
    if old.id == id {
        return;
    }
    var grain = changed_to(old, id, x + i32(bit), y);
    grain.payload[COLOR] = old.payload[COLOR] & when((product & KEEPS_COLOR) != 0u && grain.id != 0u);
    grain = dyed(grain, x + i32(bit), y);
    if is(entries[old.id], STATIC) && old.heading == IN_BODY {
        grain.heading = IN_BODY & when(is(entries[grain.id], STATIC));
    } else if is(entries[grain.id], STATIC) || is(entries[old.id], STATIC) {
        flag_chunk(sizes.dirty, x + i32(bit), y);
        flag_tile(sizes.unread_static, x + i32(bit), y);
    }
    put_down(c, x, y, bit, grain);
}

// Has an explosive of the material `id`, which is lit as `fire`, go off at the end of the tick. The widest explosion
// in a tile wins, and of equals one at random.
fn light_fuse(x: i32, y: i32, id: u32, fire: u32) {
    if !CLASSIC && is(entries[id], EXPLODES) {
        let place = (u32(y) % TILE * TILE + u32(x) % TILE) ^ (params.key & 1023u);
        let fuse = ((entries[id].explosion >> 8u) << 26u) | (place << 16u) | (id << 8u) | fire;
        atomicMax(&flags[fuses(0u) + u32(y) / TILE * sizes.tiles_across + u32(x) / TILE], fuse);
    }
}

// Counts a cell toward an event, before it changes.
fn note_cell(kind: u32, c: Cells, x: i32, y: i32, bit: u32) {
    if LISTENING {
        note(kind, pick_up(c, x, y, bit), vec2(x + i32(bit), y));
    }
}
