//! The sums that a round keeps for each pool.

use super::carried::Carried;

pub const GIVE: usize = 0;
pub const TAKE: usize = 1;

#[derive(Clone, Copy, Default)]
pub struct Record {
    /// The number of surface cells. The next fields hold the sum of their levels, the highest and the lowest.
    pub count: u32,
    pub levels: u64,
    pub highest: u32,
    pub lowest: Option<u32>,
    pub uneven: bool,
    /// For givers and takers: what they bid in all, and the key of a large bidder.
    pub total: [u64; 2],
    pub owner: [u32; 2],
    /// The mass that the side with the greater total moves, once its bids are scaled down.
    pub shared: u32,
    pub carried: Carried,
}
