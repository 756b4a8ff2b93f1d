//! Shares the CPU's work on flight and bodies among threads, and compiles it for the vector instructions at hand.

use super::vectors::{DETECT, Simd};
use fearless_simd::Level;

/// With fewer cells in flight, waking other threads costs more than it saves.
const CELLS_WORTH_THREADS: usize = 4096;
const TILES_WORTH_THREADS: usize = 64;

/// The default is the plain twin's: one thread, and no special instructions.
#[derive(Clone, Copy, Default)]
pub struct ThreadPool {
    threads: bool,
    simd: Option<Simd>,
}

impl ThreadPool {
    pub fn for_cells(count: usize) -> Self {
        Self { threads: count >= CELLS_WORTH_THREADS, simd: DETECT(Level::new()) }
    }

    /// Chooses whether to use threads for work on `count` tiles, or on as many bodies of about a tile's size.
    pub fn for_tiles(count: usize) -> Self {
        Self { threads: count >= TILES_WORTH_THREADS, simd: DETECT(Level::new()) }
    }

    /// Does each job, and returns the results in order. Only what is inlined into `work` gets the
    /// vector instructions.
    #[inline(always)]
    pub fn share<Job: Send, Out: Send>(
        self,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job) -> Out + Sync + Send,
    ) -> Vec<Out> {
        let work = |job| match self.simd {
            Some(simd) => fearless_simd::Simd::vectorize(
                simd,
                #[inline(always)]
                || work(job),
            ),
            None => work(job),
        };
        if self.threads {
            #[cfg(feature = "threads")]
            {
                use rayon::prelude::*;
                return jobs.collect::<Vec<_>>().into_par_iter().map(work).collect();
            }
        }
        jobs.map(work).collect()
    }
}
