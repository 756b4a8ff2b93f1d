//! Where a world runs.

use grainfall::Gpu;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Backend {
    Gpu,
    Cpu,
}

/// What to tell someone who named no backend, if that means the CPU although there is an adapter.
pub fn software_notice(asked: Option<Backend>, gpu: &Gpu) -> Option<String> {
    (asked.is_none() && Gpu::is_software(&gpu.device)).then(|| {
        let name = gpu.adapter.get_info().name;
        format!("running on the CPU: it is faster than the software adapter, {name}")
    })
}
