//! `grainfall run`.

#[derive(clap::Args, Default)]
pub struct Args {}

pub fn main(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}
