//! The measurements, as a Markdown table or as JSON.

use super::{Case, Timing};
use grainfall::Gpu;
use serde_json::{Map, Value, json};

fn adapter(gpu: &Gpu) -> String {
    let info = gpu.adapter.get_info();
    let kind = if super::is_hardware(gpu) { "hardware" } else { "software, not a GPU" };
    let driver = format!("{}, {} {}", info.backend, info.driver, info.driver_info);
    let name = crate::host::adapter_name(gpu);
    format!("{name} ({kind}; {})", driver.trim_end_matches([',', ' ']))
}

fn threads() -> usize {
    rayon::current_num_threads()
}

pub fn json(gpu: Option<&Gpu>, cases: &[Case]) -> Value {
    let timing = |timing: &Timing| {
        let passes: Map<_, _> =
            timing.passes.iter().map(|&(name, ms)| (name.into(), ms.into())).collect();
        json!({ "ms_per_tick": timing.ms, "pass_ms": passes, "hash": timing.hash.to_string(), "awake_tiles": timing.awake_tiles, "flying": timing.flying })
    };
    let case = |case: &Case| {
        json!({
            "workload": case.workload.name(),
            "size": case.grid.width(),
            "height": case.grid.height(),
            "ticks": case.workload.ticks(),
            "gpu": case.gpu.as_ref().map(timing),
            "gpu_checked_ms": case.checked_ms,
            "cpu": case.cpu.as_ref().map(timing),
            "touch_ms": case.touch_ms,
            "gpu_bytes": case.gpu.as_ref().map(|gpu| gpu.bytes),
            "readback_bytes_per_tick": case.gpu.as_ref().map(|gpu| gpu.readback_bytes),
            "dispatches_per_tick": case.gpu.as_ref().map(|gpu| gpu.dispatches),
            "hashes_match": case.hashes_match(),
        })
    };
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "adapter": gpu.map(adapter),
        "cpu_threads": threads(),
        "cases": cases.iter().map(case).collect::<Vec<_>>(),
    })
}

pub fn heading(gpu: Option<&Gpu>) -> String {
    let (version, adapter) = (env!("CARGO_PKG_VERSION"), gpu.map_or("none".into(), adapter));
    let plural = if threads() == 1 { "" } else { "s" };
    format!("grainfall {version}, {} CPU thread{plural}\nadapter: {adapter}\n", threads())
}

fn size(case: &Case) -> String {
    let (width, height) = (case.grid.width(), case.grid.height());
    if width == height { width.to_string() } else { format!("{width}×{height}") }
}

pub fn table(cases: &[Case]) -> String {
    let mut text = String::new();
    let heads = [
        "workload",
        "size",
        "GPU path ms",
        "checked ms",
        "touch ms",
        "in touches",
        "CPU ms",
        "awake tiles",
        "flying",
        "bytes a cell",
        "hashes",
    ];
    let mut row = |cells: [String; 11]| {
        let padded =
            cells.iter().zip(heads).map(|(cell, head)| format!("{cell:>0$}", head.len().max(10)));
        text += &format!("| {} |\n", padded.collect::<Vec<_>>().join(" | "));
    };
    row(heads.map(String::from));
    row(heads.map(|_| "---:".into()));
    let number = |value: Option<f64>, digits: usize| {
        value.map_or("-".into(), |value| format!("{value:.digits$}"))
    };
    for case in cases {
        let (gpu, cpu) = (case.gpu.as_ref(), case.cpu.as_ref());
        let cells = f64::from(case.grid.width()) * f64::from(case.grid.height());
        row([
            case.workload.name(),
            size(case),
            number(gpu.map(|gpu| gpu.ms), 4),
            number(case.checked_ms, 4),
            number(case.touch_ms, 4),
            number(gpu.zip(case.touch_ms).map(|(gpu, touch)| gpu.ms / touch), 2),
            number(cpu.map(|cpu| cpu.ms), 4),
            number(gpu.or(cpu).map(|timing| timing.awake_tiles as f64), 0),
            number(gpu.or(cpu).map(|timing| timing.flying as f64), 0),
            number(gpu.map(|gpu| gpu.bytes as f64 / cells), 1),
            case.hashes_match().map_or("-", |same| if same { "equal" } else { "DIFFER" }).into(),
        ]);
    }
    text
}

pub fn passes(cases: &[Case]) -> String {
    let mut text = String::from("Milliseconds a tick in each pass, timed in a run of its own:\n");
    for case in cases {
        for (backend, timing) in [("GPU path", &case.gpu), ("CPU", &case.cpu)] {
            let passes = timing
                .iter()
                .flat_map(|timing| &timing.passes)
                .map(|(name, ms)| format!("{name} {ms:.4}"));
            let passes = passes.collect::<Vec<_>>().join(", ");
            if !passes.is_empty() {
                text +=
                    &format!("\n- {} {}, {backend}: {passes}", case.workload.name(), size(case));
            }
        }
    }
    text
}
