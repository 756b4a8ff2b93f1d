// What one pass of one tick needs to know. The twin describes each field.

struct Params {
    number: u32,
    phase: u32,
    shift_x: u32,
    shift_y: u32,
    key: u32,
    shuffle: u32,
    serial: u32,
    reach: u32,
    sleepless: u32,
    rise: u32,
    ignite: u32,
    pools: u32,
    first_job: u32,
    jobs: u32,
    gravity: i32,
    budget: u32,
    cause: u32,
    open: u32,
    relabel: u32,
}

#uniform params: Params
