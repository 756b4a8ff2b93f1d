//! A co-operative cave game: dig, blast and burn your way to three gems. `docs/cave-game.md` is its guide.
//!
//! ```sh
//! cargo run --release --example endless --features renet
//! ```

mod bot;
mod caves;
mod draw;
mod guest;
mod host;
mod hud;
mod level;
mod plants;
mod rules;
mod scene;
mod script;
mod state;
mod tools;
mod window;

use clap::Parser;
use grainfall::colliders::rapier::rapier2d::glamx::DVec2;
use grainfall::desktop::Result;
use grainfall::endless::{DiskStore, MemoryStore};
use grainfall::net::udp::Server;
use std::{net::SocketAddr, num::NonZeroU64, path::PathBuf, process::ExitCode};

const LOOPBACK: &str = "127.0.0.1:5478";

#[derive(Parser)]
struct Arguments {
    /// Where the game is kept [default: caves.store, or nowhere for a script]
    #[arg(long)]
    store: Option<PathBuf>,
    /// Lets anyone join who can reach this address [default: 127.0.0.1:5478]
    #[arg(long, num_args = 0..=1, default_missing_value = LOOPBACK)]
    host: Option<SocketAddr>,
    /// Joins the host at this address [default: 127.0.0.1:5478]
    #[arg(long, num_args = 0..=1, default_missing_value = LOOPBACK, conflicts_with_all = ["host", "store"])]
    join: Option<SocketAddr>,
    /// Has a bot play with no window, and fails unless it wins
    #[arg(long)]
    script: bool,
    /// Stops the script after this many ticks instead
    #[arg(long, requires = "script")]
    ticks: Option<u64>,
    /// Writes the script's last frame to this PNG file
    #[arg(long, requires = "script")]
    screenshot: Option<PathBuf>,
    /// Writes the script's frames to this folder
    #[arg(long, requires = "script")]
    film: Option<PathBuf>,
    /// The ticks from one frame of the film to the next
    #[arg(long, requires = "film", default_value = "3")]
    every: NonZeroU64,
}

impl Arguments {
    fn start(&self, gpu: Option<&grainfall::Gpu>) -> Result<Box<dyn state::Session>> {
        if let Some(address) = self.join {
            return Ok(Box::new(guest::Guest::join(address, gpu)?));
        }
        let server = self.host.map(|address| Server::listen(address, 7)).transpose()?;
        server.iter().for_each(|server| println!("listening on {}", server.address()));
        let mut game = match self.store.clone().or((!self.script).then(|| "caves.store".into())) {
            Some(path) => host::Game::open(DiskStore::open(path)?, server, gpu),
            None => host::Game::open(MemoryStore::new(), server, gpu),
        }?;
        game.waits = self.script;
        Ok(Box::new(game))
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let play = if arguments.script { script::play } else { window::play };
    let Err(error) = play(&arguments) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
