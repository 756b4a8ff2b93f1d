// Cells in flight do not line up with the grid, so a crowd of them leaves holes and cracks that
// change every tick. Those are drawn and lit as the material around them.

#import render/common

// How far from a hole its rim may be, in cells.
const HOLE_REACH = 2;

// Where the cell is that is drawn at `at`: on the rim if that is a hole, and otherwise `at` itself.
// The search is dear, and is made only if there is `flight` nearby.
fn drawn_from(at: vec2<i32>, flight: bool) -> vec2<i32> {
    if !flight {
        return at;
    }
    let look = look_of(grainfall_material(at));
    // Flames are never hidden.
    if !is_thin(look.style) || look.glows {
        return at;
    }
    // Opposite ways are next to each other.
    var ways = array(
        vec2(0, -1), vec2(0, 1), vec2(-1, 0), vec2(1, 0),
        vec2(-1, -1), vec2(1, 1), vec2(1, -1), vec2(-1, 1),
    );
    var open = 0;
    var loose = 0;
    var flying = 0;
    // A bit for each way in which the very next cell flies.
    var touching = 0u;
    // A running vote, so that a grain in water does not fill the holes around it with sand.
    var filler = at;
    var favourite = 0u;
    var lead = 0;
    for (var way = 0u; way < 8u && open <= 3; way++) {
        for (var away = 1; away <= HOLE_REACH; away++) {
            let rim = at + ways[way] * away;
            let material = grainfall_material(rim);
            let style = looks[material].y;
            if is_thin(style) && all(vec2<u32>(rim) < grainfall_size()) {
                open += i32(away == HOLE_REACH);
                continue;
            }
            if style == LIQUID || style == GRAINS {
                let flies = grainfall_flying(rim);
                loose++;
                flying += i32(flies);
                touching |= u32(flies && away == 1) << way;
                if lead == 0 {
                    filler = rim;
                    favourite = material;
                }
                lead += select(-1, 1, material == favourite);
            }
            break;
        }
    }
    // A crack is open two ways, and a notch in the surface three. So is the corner where a surface
    // meets a wall, which must stay. Walls close a hole, but a lone drop among them makes none.
    let notch = (touching & 3u) == 3u || (touching & 12u) == 12u;
    return select(at, filler, open <= select(2, 3, notch) && loose >= 3 && flying > 0);
}

// Whether a place shows a flying cell or a hole among them, given where it is drawn from. Either is
// drawn as if it were full: a crowd would otherwise be speckled, and spray too faint to see.
fn is_in_flight(at: vec2<i32>, source: vec2<i32>) -> bool {
    return any(source != at) || grainfall_flying(at);
}
