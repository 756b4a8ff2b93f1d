//! Shares the CPU's work among threads, and compiles it for the vector instructions at hand.

use super::vectors::{DETECT, Simd, Vector, wide_vector};
use crate::rules::word::Word;
use fearless_simd::{Level, SimdFrom};

/// With fewer tiles, waking other threads costs more than it saves.
const TILES_WORTH_THREADS: usize = 64;

/// The default is the plain twin's: one thread, and no special instructions.
#[derive(Clone, Copy, Default)]
pub struct ThreadPool {
    threads: bool,
    simd: Option<Simd>,
}

impl ThreadPool {
    pub fn new(threads: bool) -> Self {
        #[cfg(feature = "threads")]
        let threads = threads && rayon::current_num_threads() > 1;
        Self { threads, simd: DETECT(Level::new()) }
    }

    /// Chooses whether to use threads for work on `count` tiles, or on as many bodies of about a tile's size.
    pub fn for_tiles(count: usize) -> Self {
        Self::new(count >= TILES_WORTH_THREADS)
    }

    /// Runs `work` on one of the pool's threads. From there, each [`share`](Self::share) finds the others awake,
    /// while from outside it would put its caller to sleep and wake them.
    pub fn enter<Out: Send>(self, work: impl FnOnce() -> Out + Send) -> Out {
        #[cfg(feature = "threads")]
        if self.threads {
            return rayon::scope(|_| work());
        }
        work()
    }

    #[inline(always)]
    pub fn vector(self) -> Option<Vector> {
        self.simd.map(|simd| Vector::simd_from(simd, 0))
    }

    /// Runs `work` with the widest vectors at hand, for loops over 32 whole words.
    #[inline(always)]
    pub fn widest<Out>(self, work: impl FnOnce() -> Out) -> Out {
        match self.simd.and_then(|_| wide_vector()) {
            Some(wide) => wide.vectorized(work),
            None => work(),
        }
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
                // Jobs differ widely in size, so any of them may be stolen.
                return jobs
                    .collect::<Vec<_>>()
                    .into_par_iter()
                    .with_max_len(1)
                    .map(work)
                    .collect();
            }
        }
        jobs.map(work).collect()
    }
}

/// Calls a function that is generic over `Word`, with a vector as its first argument if the pool has one.
macro_rules! with_word {
    ($threads:expr, $function:ident($($argument:expr),*)) => {
        match $threads.vector() {
            Some(w) => $function(w, $($argument),*),
            None => $function(0u32, $($argument),*),
        }
    };
}

pub(crate) use with_word;
