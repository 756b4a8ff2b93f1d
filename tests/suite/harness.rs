//! Registers tests, and reports as ignored those that this machine cannot run.

use grainfall::{Gpu, Materials, MaterialsBuilder, Snapshot, World, WorldOptions};
use libtest_mimic::{Arguments, Trial};

/// Registers functions under their paths: `cases!(suite.plain: first, second)`.
macro_rules! cases {
    ($suite:ident . $how:ident : $($case:ident),+ $(,)?) => {
        $($suite.$how(concat!(module_path!(), "::", stringify!($case)), $case);)+
    };
}

/// Where a test's worlds run.
#[derive(Clone, Debug)]
pub enum Backend {
    Cpu,
    Gpu(Gpu),
}

impl Backend {
    pub fn world(&self, start: impl Into<Snapshot>) -> World {
        self.world_with(start, WorldOptions::default())
    }

    /// It compiles flight and bodies only if they are used, since no test here minds a stall.
    pub fn world_with(&self, start: impl Into<Snapshot>, options: WorldOptions) -> World {
        let options = options.with_flight(false);
        match self {
            Self::Cpu => World::on_cpu_with(start, options),
            Self::Gpu(gpu) => World::on_gpu_with(&gpu.device, &gpu.queue, start, options),
        }
        .unwrap()
    }
}

/// A world on the plain twin, which the other backends are held to.
pub fn plain_world(start: impl Into<Snapshot>) -> World {
    Backend::Cpu.world_with(start, WorldOptions::default().with_plain_cpu(true))
}

fn bases() -> [(&'static str, Materials); 2] {
    [("standard", Materials::default()), ("classic", Materials::classic())]
}

/// The classic materials, to change. A test of one option starts from these, so that no other is at work.
pub fn classic() -> MaterialsBuilder {
    Materials::classic().to_builder()
}

pub struct Suite {
    trials: Vec<Trial>,
    gpu: Option<Gpu>,
}

impl Suite {
    pub fn new() -> Self {
        let gpu =
            Gpu::wait_open().inspect_err(|error| eprintln!("skipping GPU tests: {error}")).ok();
        Self { trials: Vec::new(), gpu }
    }

    pub fn has_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// A test that needs something which the machine may lack. If that is `missing`, the test is
    /// ignored, or fails where `GRAINFALL_NO_SKIP` is set.
    pub fn unless(
        &mut self,
        missing: Option<&'static str>,
        name: &str,
        test: impl FnOnce() + Send + 'static,
    ) {
        let run = move || match missing {
            Some(missing) => Err(format!("needs {missing}").into()),
            None => {
                test();
                Ok(())
            }
        };
        let skip = missing.is_some() && std::env::var_os("GRAINFALL_NO_SKIP").is_none();
        self.trials
            .push(Trial::test(name.trim_start_matches("suite::"), run).with_ignored_flag(skip));
    }

    /// A test that needs no adapter.
    pub fn plain(&mut self, name: &str, test: fn()) {
        self.unless(None, name, test);
    }

    /// A test on the shared device.
    pub fn gpu(&mut self, name: &str, test: impl FnOnce(&Gpu) + Send + 'static) {
        let gpu = self.gpu.clone();
        self.unless(gpu.is_none().then_some("a GPU adapter"), name, move || test(&gpu.unwrap()));
    }

    /// A test that runs once on each backend.
    pub fn both(&mut self, name: &str, test: fn(&Backend)) {
        self.unless(None, &format!("{name}::cpu"), move || test(&Backend::Cpu));
        self.gpu(&format!("{name}::gpu"), move |gpu| test(&Backend::Gpu(gpu.clone())));
    }

    /// A test that runs once with the standard materials, and once with the classic ones.
    pub fn bases(&mut self, name: &str, test: fn(&Materials)) {
        for (word, base) in bases() {
            self.unless(None, &format!("{name}::{word}"), move || test(&base));
        }
    }

    /// The same, on each backend.
    pub fn bases_on_both(&mut self, name: &str, test: fn(&Backend, &Materials)) {
        for (word, base) in bases() {
            let copy = base.clone();
            self.unless(None, &format!("{name}::{word}::cpu"), move || test(&Backend::Cpu, &copy));
            let on_gpu = move |gpu: &Gpu| test(&Backend::Gpu(gpu.clone()), &base);
            self.gpu(&format!("{name}::{word}::gpu"), on_gpu);
        }
    }

    pub fn run(self) -> std::process::ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.trials).exit_code()
    }
}

/// A seeded source of numbers for property tests (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn within(&mut self, range: std::ops::Range<i32>) -> i32 {
        range.start + (self.next() % range.len() as u64) as i32
    }

    pub fn one_in(&mut self, odds: i32) -> bool {
        self.within(0..odds) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.within(0..items.len() as i32) as usize]
    }
}
