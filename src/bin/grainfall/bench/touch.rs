//! The touch pass: the least that any engine with a word for each cell could spend on a tick.

use grainfall::{Gpu, wgpu};
use web_time::{Duration, Instant};

/// The time of one pass over `side`² cells, a cell or a column of 32 to a thread, whichever is faster.
pub async fn wait_time(gpu: &Gpu, side: u32, repeats: u32) -> anyhow::Result<Duration> {
    let (device, label) = (&gpu.device, Some("touch"));
    let source =
        format!("const SIDE = {side}u;\n{}", include_str!("../../../../shaders/bench/touch.wgsl"));
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let (size, usage) = (4 * u64::from(side).pow(2), wgpu::BufferUsages::STORAGE);
    let cells = device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size,
        usage,
        mapped_at_creation: false,
    });
    // Enough passes in one submit for its own cost not to count.
    let passes = if super::is_hardware(gpu) { 200 } else { 10 };
    let mut best = Duration::MAX;
    for (entry, rows) in [("by_cell", side), ("by_column", side.div_ceil(32))] {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: cells.as_entire_binding() }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        // The first run also pays for compiling and for first touching the memory.
        for _ in 0..=repeats {
            let start = Instant::now();
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            (0..passes).for_each(|_| pass.dispatch_workgroups(side.div_ceil(64), rows, 1));
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait_async().await?;
            best = best.min(start.elapsed() / passes);
        }
    }
    Ok(best)
}
