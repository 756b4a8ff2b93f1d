// Changes a cell's material, by a reaction, fire, decay or settling.

#import bitmap/flags
#import passes/moves
#import rules/mod
#import rules/random

// The new material keeps the mass if it is tracked. If not, a partly full cell makes a whole one that
// often, and otherwise air.
fn transform(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, id: u32) {
    let old = pick_up(*c, x, y, bit);
    if old.id == id {
        return;
    }
    let tracked = is(entries[id], TRACKED);
    let mass = mass_of(old.sidecar);
    let made = !ANY_TRACKED || tracked || roll_share(params.key ^ YIELD ^ id, x + i32(bit), y, mass, FULL);
    if (made && is(entries[id], STATIC)) || is(entries[old.id], STATIC) {
        flag_chunk(DIRTY, x + i32(bit), y);
        flag_tile(UNREAD_STATIC, x + i32(bit), y);
    }
    put_down(c, x, y, bit, Grain(select(0u, id, made), 0u, with_mass(Sidecar(), select(FULL, mass, tracked))));
}
