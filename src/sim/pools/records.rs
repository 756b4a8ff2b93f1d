//! The sums that a round keeps for each pool.

pub const GIVE: usize = 0;
pub const TAKE: usize = 1;

#[derive(Clone, Copy, Default)]
pub struct Record {
    /// Of its surface cells: how many, their levels summed, the highest and the lowest.
    pub count: u32,
    pub levels: u64,
    pub highest: u32,
    pub lowest: Option<u32>,
    pub uneven: bool,
    /// For givers and takers: what they bid in all, and the key of a large bidder.
    pub total: [u64; 2],
    pub owner: [u32; 2],
    /// What the side with the greater total moves, once scaled down.
    pub shared: u32,
}
