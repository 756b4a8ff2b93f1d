// Joins a row's runs to their neighbours, for a pass that defines `is_deep`.

#import sim/pools/forest
#import sim/pools/rows

// Joins each run to those behind it, and to the one that it continues from the tile on its left.
fn link_row(x: i32, y: i32) {
    let row = pool_rows[row_index(x, y)];
    var waiting = row.links & ~((row.links << 1u) & ~row.starts);
    var continues = x > 0 && has(row.members, 0u) && has(members_at(x - 1, y), 31u)
        && (row.ends & 0xffu) == pool_rows[row_index(x - 1, y)].ends >> 8u;
    while continues || waiting != 0u {
        let here = vec2(x + i32(select(firstTrailingBit(waiting), 0u, continues)), y);
        link(here, select(vec2(here.x, behind(y)), vec2(x - 1, y), continues));
        waiting &= waiting - u32(!continues);
        continues = false;
    }
}

// Puts two members in one pool, and their tiles in one lake.
fn link(a: vec2<i32>, b: vec2<i32>) {
    var first = node_of_member(a);
    var second = node_of_member(b);
    for (var joins = 1u + u32(tile_at(a.x, a.y) != tile_at(b.x, b.y)); joins > 0u; joins--) {
        join(first, second);
        first = tile_node(tile_at(a.x, a.y));
        second = tile_node(tile_at(b.x, b.y));
    }
}

fn node_of_member(at: vec2<i32>) -> u32 {
    let corner = at & vec2(-i32(TILE));
    return select(run_at(at), node_at(corner.x, corner.y), is_deep(tile_at(at.x, at.y)));
}
