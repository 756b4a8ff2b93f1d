//! A co-operative cave game: dig, blast and burn your way to three gems. `docs/cave-game.md` is its guide.
//!
//! ```sh
//! cargo run --release --example endless
//! ```

mod bot;
mod caves;
mod draw;
mod guest;
mod host;
mod level;
mod plants;
mod rules;
mod scene;
mod script;
mod sockets;
mod state;
mod tools;
mod window;

use grainfall::Gpu;
use grainfall::colliders::rapier::rapier2d::glamx::DVec2;
use grainfall::endless::{DiskStore, MemoryStore};
use state::Session;
use std::net::SocketAddr;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TICK: Duration = Duration::from_micros(16_667);
const LOOPBACK: &str = "127.0.0.1:5478";
const USAGE: &str = "usage: endless [--store FILE] [--host [ADDRESS] | --join [ADDRESS]]
               [--script [--ticks N] [--screenshot FILE.png] [--film FOLDER [--every N]]]";

struct Arguments {
    store: Option<PathBuf>,
    host: Option<SocketAddr>,
    join: Option<SocketAddr>,
    script: bool,
    ticks: Option<u64>,
    screenshot: Option<PathBuf>,
    film: Option<PathBuf>,
    every: NonZeroU64,
}

impl Arguments {
    fn parse() -> Result<Self> {
        let (store, host, join, script, ticks, screenshot, film) = Default::default();
        let mut all =
            Self { store, host, join, script, ticks, screenshot, film, every: 3.try_into()? };
        let mut words = std::env::args_os().skip(1).peekable();
        while let Some(flag) = words.next() {
            let value = words.next_if(|word| !word.as_encoded_bytes().starts_with(b"--"));
            let text = value
                .as_ref()
                .map_or(LOOPBACK.into(), |value| value.to_string_lossy().into_owned());
            match (flag.to_str().unwrap_or_default(), value) {
                ("--host", _) => all.host = Some(text.parse()?),
                ("--join", _) => all.join = Some(text.parse()?),
                ("--script", None) => all.script = true,
                ("--store", Some(path)) => all.store = Some(path.into()),
                ("--screenshot", Some(path)) => all.screenshot = Some(path.into()),
                ("--film", Some(path)) => all.film = Some(path.into()),
                ("--ticks", Some(_)) => all.ticks = Some(text.parse()?),
                ("--every", Some(_)) => all.every = text.parse()?,
                _ => return Err(format!("cannot make sense of {}", flag.display()).into()),
            }
        }
        if all.join.is_some() && (all.host.is_some() || all.store.is_some()) {
            return Err("a guest plays the host's game, so it takes no --host or --store".into());
        }
        if !all.script && (all.ticks.is_some() || all.screenshot.is_some() || all.film.is_some()) {
            return Err("--ticks, --screenshot and --film need --script".into());
        }
        Ok(all)
    }

    fn start(&self, gpu: Option<&Gpu>) -> Result<Box<dyn Session>> {
        if let Some(address) = self.join {
            return Ok(Box::new(guest::Guest::join(sockets::Connection::open(address)?, gpu)?));
        }
        let server = self.host.map(sockets::Server::listen).transpose()?;
        let mut game = match self.store.clone().or((!self.script).then(|| "caves.store".into())) {
            Some(path) => host::Game::open(DiskStore::open(path)?, server, gpu),
            None => host::Game::open(MemoryStore::new(), server, gpu),
        }?;
        game.waits = self.script;
        Ok(Box::new(game))
    }
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse() {
        Ok(arguments) if arguments.script => script::play(&arguments),
        Ok(arguments) => window::play(arguments),
        Err(error) => Err(format!("{error}\n{USAGE}").into()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
