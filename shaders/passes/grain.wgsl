// One cell out of its row, with all that it carries.

#import layout
#import generated/fields
#buffer sidecars: array<Sidecar>

struct Grain {
    id: u32,
    // LEFT, RIGHT or 0: the way that it last moved sideways. Both, if it is displaced.
    heading: u32,
    sidecar: Sidecar,
}

const LEFT = 1u;
const RIGHT = 2u;
