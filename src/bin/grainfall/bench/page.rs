//! The page's benchmark: the parity check and a few workloads, as text to paste.

use super::workloads::Workload::{self, *};
use super::{Bench, is_hardware, parity, report};
use anyhow::Result;
use grainfall::Gpu;

/// Few enough that the CPU's share, which holds up the page, takes seconds.
const WORKLOADS: [Workload; 7] = [Mixed, Pour, Settled, Tracked, Burning, Splash, Crates];

/// `show` is given the text so far, what is being done, and the share that is done. It returns
/// whether to go on.
pub async fn for_page(browser: &str, show: impl AsyncFn(&str, &str, f64) -> bool) {
    let mut text = format!("browser: {browser}\n");
    let outcome = match Gpu::open().await {
        Ok(gpu) => {
            let outcome = measure(&gpu, &mut text, &show).await;
            gpu.device.destroy();
            outcome
        }
        Err(error) => Err(error.into()),
    };
    match outcome {
        Ok(()) => show(&text, "Done.", 1.0).await,
        Err(error) => show(&format!("{text}\nerror: {error:#}\n"), "It failed.", 1.0).await,
    };
}

async fn measure(
    gpu: &Gpu,
    text: &mut String,
    show: &impl AsyncFn(&str, &str, f64) -> bool,
) -> Result<()> {
    // A software adapter would take many minutes over the larger.
    let (side, repeats) = if is_hardware(gpu) { (1024, 3) } else { (64, 1) };
    let simd = if cfg!(target_feature = "simd128") { "on" } else { "off" };
    *text += &format!("{}wasm SIMD: {simd}\n", report::heading(Some(gpu)));
    if !show(text, "Checking parity…", 0.0).await {
        return Ok(());
    }
    *text += &format!("\n{}\n\n", parity::check(Some(gpu)).await?);

    let mut bench = Bench {
        gpu: Some(gpu.clone()),
        // A browser checks every indirect dispatch.
        checking: None,
        cpu: true,
        passes: false,
        repeats,
        touches: Default::default(),
    };
    let (mut cases, above) = (Vec::new(), text.clone());
    for (done, workload) in (1..).zip(WORKLOADS) {
        let status = format!("Timing {} at {side}×{side}…", workload.name());
        if !show(text, &status, f64::from(done) / (WORKLOADS.len() + 1) as f64).await {
            break;
        }
        cases.push(bench.case(workload, side).await?);
        *text = format!("{above}{}", report::table(&cases));
    }
    Ok(())
}
