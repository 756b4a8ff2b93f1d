// What a pass knows of a material.

struct Entry {
    @align(16) flags: u32,
    rank: u32,
    stride: u32,
    channel: u32,
    life: u32,
    becomes: u32,
    decay_chance: u32,
    burns_as: u32,
    pace: u32,
    lone_pace: u32,
    hardness: u32,
    debris: u32,
    heft: u32,
    explosion: u32,
    ignite_chance: u32,
    density: u32,
}

#uniform entries: array<Entry, 256>

fn is(entry: Entry, flag: u32) -> bool {
    return (entry.flags & flag) != 0u;
}
