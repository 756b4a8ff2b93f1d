// The vocabulary of the movement rules.

#import generated/classes
#import engine/cells

// The bits of each cell's rank.
struct Rank {
    low: vec4<u32>,
    high: vec4<u32>,
}

// Outside the world every mask is clear, so it behaves as a wall.
struct Traits {
    air: u32,
    // Not static.
    loose: u32,
    // Sand, liquid or gas.
    mobile: u32,
    fluid: u32,
    rises: u32,
    rank: Rank,
    presses: u32,
    displaces: u32,
    tracked: u32,
}

// What the generated `classes` finds, by formulas or else by `look_up_classes`.
struct Classes {
    // Loose, mobile, fluid, rises.
    sets: vec4<u32>,
    rank: Rank,
    // Presses, displaces, tracked.
    more: vec3<u32>,
}

fn look_up_classes(c: Cells) -> Classes {
    var found = classes_of(0u, empty(c));
    for (var left = ~empty(c); left != 0u; ) {
        let id = id_at(c, firstTrailingBit(left));
        let same = alike(c, full_of(id));
        let own = classes_of(id, same);
        found = Classes(found.sets | own.sets, Rank(found.rank.low | own.rank.low, found.rank.high | own.rank.high), found.more | own.more);
        left &= ~same;
    }
    return found;
}

// For some `cells` of one material.
fn classes_of(id: u32, cells: u32) -> Classes {
    let rank = Rank(vec4(cells) & planes_of(entries[id].rank), vec4(cells & when(WIDE)) & planes_of(entries[id].rank >> 4u));
    let more = those_with(id, vec4(IN_PRESSES, IN_DISPLACES, IN_TRACKED, 0u), cells);
    return Classes(those_with(id, vec4(IN_LOOSE, IN_MOBILE, IN_FLUID, IN_RISES), cells), rank, more.xyz);
}

fn traits(c: Cells, x: i32, y: i32) -> Traits {
    let within = inside(x, y);
    let found = classes(c);
    return Traits(empty(c) & within, found.sets[0] & within, found.sets[1], found.sets[2], found.sets[3], found.rank, found.more.x, found.more.y, found.more.z);
}

fn greater(a: vec4<u32>, b: vec4<u32>, tie: u32) -> u32 {
    let differ = a ^ b;
    return pick(differ.w, a.w, pick(differ.z, a.z, pick(differ.y, a.y, pick(differ.x, a.x, tie))));
}

fn heavier(a: Rank, b: Rank) -> u32 {
    let low = greater(a.low, b.low, 0u);
    if WIDE {
        return greater(a.high, b.high, low);
    }
    return low;
}

// Where a cell and the one below it are the wrong way up.
fn unstable(upper: Traits, lower: Traits) -> u32 {
    return heavier(upper.rank, lower.rank) & upper.loose & lower.loose & (upper.mobile | lower.mobile);
}

// The cells that a material with these `kind` flags can slide or flow into.
fn open_to(kind: u32, rank: u32, row: Traits) -> u32 {
    if CLASSIC {
        return row.air;
    }
    let own = Rank(planes_of(rank), planes_of(rank >> 4u));
    let yields = select(heavier(own, row.rank), row.rises & heavier(row.rank, own), (kind & RISES) != 0u);
    return row.air | (row.fluid & yields & when((kind & DISPLACES) != 0u));
}
