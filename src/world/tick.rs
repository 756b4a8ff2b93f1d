//! The order of a tick, which both backends follow, and the features that a world is made of.

use crate::Bitmap;
use crate::engine::blocks::BlockRunner;
use crate::engine::feature::{Feature, Features};
use crate::engine::mark::MARK;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::{GridTwin, Pass, PassPlan};
use crate::engine::thread_pool::ThreadPool;
use crate::sim::bodies::passes::BodyTwin;
use crate::sim::flight::FlightSolver;
use crate::sim::flight::passes::{FlightParts, FlightTwin};
use crate::sim::heat::HeatSolver;
use crate::sim::heat::passes::HeatTwin;
use crate::sim::pools::Pools;
use crate::sim::pools::passes::PoolTwin;
use crate::sim::{blasts, bodies, chemistry, flight, heat, movement, paint, pools, window};
use crate::storage::shift::Shift;

pub static FEATURES: Features = Features(&[
    Feature { kernels: |needs| ever(needs).map(|plan| &plan.kernel).collect(), ..Feature::NONE },
    heat::gpu::HEAT,
    pools::gpu::POOLS,
    paint::gpu::PAINT,
    flight::gpu::FLIGHT,
    bodies::gpu::BODIES,
    blasts::passes::BLASTS,
    window::gpu::WINDOW,
    super::checksum::CHECKSUM,
]);

static TICK: &[Stage] = &[
    Stage::Grid(MARK),
    Stage::Heat(heat::passes::CONDUCT),
    Stage::Grid(heat::passes::CHANGE),
    Stage::Grid(chemistry::passes::REACT),
    Stage::Flight(flight::passes::PREPARE),
    Stage::Bodies(bodies::passes::WALLS),
    Stage::Flight(flight::passes::SOLVE),
    Stage::Bodies(bodies::passes::CURRENTS),
    Stage::Flight(flight::passes::FLY),
    Stage::Grid(movement::passes::MOVE),
    Stage::Pools(pools::passes::LEVEL),
    Stage::Flight(flight::passes::UNPLUG),
    Stage::Grid(movement::passes::DRAIN_SIDES),
    Stage::Bodies(bodies::passes::HARVEST_CHEMISTRY),
    Stage::Grid(movement::passes::FINISH),
    Stage::Flight(flight::passes::LAND),
    Stage::Bodies(blasts::passes::EXPLODE),
    Stage::Flight(flight::passes::SCATTER_DEBRIS),
    Stage::Bodies(bodies::passes::HARVEST_BLASTS),
];

/// A run of consecutive passes. The variant says which state their twins need.
#[derive(Clone, Copy)]
enum Stage {
    Grid(&'static [Pass<GridTwin>]),
    Heat(&'static [Pass<HeatTwin>]),
    Pools(&'static [Pass<PoolTwin>]),
    Flight(&'static [Pass<FlightTwin>]),
    Bodies(&'static [Pass<BodyTwin>]),
}

impl Stage {
    fn plans(self) -> impl Iterator<Item = &'static PassPlan> {
        (0..).map_while(move |at| match self {
            Self::Grid(passes) => passes.get(at).map(|pass| &pass.plan),
            Self::Heat(passes) => passes.get(at).map(|pass| &pass.plan),
            Self::Pools(passes) => passes.get(at).map(|pass| &pass.plan),
            Self::Flight(passes) => passes.get(at).map(|pass| &pass.plan),
            Self::Bodies(passes) => passes.get(at).map(|pass| &pass.plan),
        })
    }
}

/// Every pass, in the order that they run.
pub fn plans() -> impl Iterator<Item = &'static PassPlan> {
    TICK.iter().flat_map(|stage| stage.plans())
}

/// The passes that run in some tick or other.
fn ever(needs: Needs) -> impl Iterator<Item = &'static PassPlan> {
    plans().filter(move |plan| (0..2).any(|tick| (plan.needed)(&needs, tick)))
}

/// How many tiles around a stirred one must be awake.
pub fn reach(needs: Needs) -> u32 {
    ever(needs).map(|plan| plan.reach).max().unwrap_or(0)
}

/// Runs ticks on the CPU, and keeps what the twins need beside the bitmap.
pub struct CpuTicker {
    runner: BlockRunner,
    heat: HeatSolver,
    pools: Pools,
    solver: FlightSolver,
}

impl CpuTicker {
    pub fn new(bitmap: &Bitmap, plain: bool) -> Self {
        let runner = BlockRunner::new(&bitmap.storage, plain);
        Self {
            runner,
            heat: HeatSolver::default(),
            pools: Pools::new(bitmap.layout()),
            solver: FlightSolver::default(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.runner.is_plain()
    }

    pub fn take_explosions(&mut self) -> Vec<blasts::report::Record> {
        std::mem::take(&mut self.solver.explosions)
    }

    /// Follows a window's move.
    pub fn slide(&mut self, shift: Shift) {
        self.heat = HeatSolver::default();
        self.pools.slide(shift);
    }

    /// The threads that the world's present activity is worth. It goes by the last tick's tiles.
    fn threads(&self, bitmap: &Bitmap) -> ThreadPool {
        /// About as long as waking another thread and sharing each pass with it takes, in tiles of plain rules.
        const WORTH_THREADS: usize = 320;
        let tiles = self.runner.awake.words().map(u32::count_ones).sum::<u32>() as usize;
        let work = tiles * if bitmap.layout().wide { 4 } else { 1 } + bitmap.flight.count() / 12;
        if self.is_plain() { ThreadPool::default() } else { ThreadPool::new(work >= WORTH_THREADS) }
    }

    /// Runs one tick on the CPU, and calls `done` with the name of each pass after it has run.
    pub fn tick(
        &mut self,
        bitmap: &mut Bitmap,
        needs: Needs,
        tick: Params,
        done: impl FnMut(&'static str) + Send,
    ) {
        let threads = self.threads(bitmap);
        (self.runner.threads, self.solver.threads) = (threads, threads);
        threads.enter(|| self.run_passes(bitmap, needs, tick, done));
    }

    fn run_passes(
        &mut self,
        bitmap: &mut Bitmap,
        needs: Needs,
        tick: Params,
        mut done: impl FnMut(&'static str),
    ) {
        let (Self { runner, heat, pools, solver }, Bitmap { storage, flight, bodies }) =
            (self, bitmap);
        storage.flags.events.tick = tick.number;
        for &stage in TICK {
            for (at, plan) in stage.plans().enumerate() {
                for params in plan.runs(needs, tick) {
                    let parts = FlightParts { runner, storage, flight, solver };
                    match stage {
                        Stage::Grid(passes) => runner.run(storage, &passes[at], params),
                        Stage::Heat(passes) => (passes[at].twin)(heat, runner, storage, params),
                        Stage::Pools(passes) => {
                            (passes[at].twin)(pools, storage, &runner.awake, params)
                        }
                        Stage::Flight(passes) => (passes[at].twin)(parts, params),
                        Stage::Bodies(passes) => (passes[at].twin)(parts, bodies, params),
                    }
                    done(plan.kernel.name);
                }
            }
        }
    }
}
