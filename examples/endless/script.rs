//! A run in which the bot plays, with no window.

use crate::draw::Painter;
use crate::{Arguments, Result, bot, level::VIEW};
use grainfall::render::Picture;
use grainfall::{Gpu, files, wgpu};
use std::path::Path;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The bot gives up after three minutes of play.
const MOST_TICKS: u64 = 3 * 60 * 60;

/// It is an error not to win, unless the run is of a given number of ticks.
pub fn play(arguments: &Arguments) -> Result {
    let (mut session, mut painter) = (arguments.start(None)?, None);
    let mut photograph = |session: &mut dyn crate::state::Session, path: &Path| -> Result {
        let painter = match &mut painter {
            Some(painter) => painter,
            None => painter.insert(Painter::new(Gpu::wait_open()?, FORMAT, session)?),
        };
        let (Gpu { device, queue, .. }, size) = (painter.gpu.clone(), VIEW.map(|cells| 2 * cells));
        let draw = |target: &_| painter.draw(session, target);
        Ok(files::save_png(path, &Picture::wait_capture(&device, &queue, FORMAT, size, draw)?)?)
    };
    let (mut found, mut won) = (None, false);
    for tick in 0..arguments.ticks.unwrap_or(MOST_TICKS) {
        let (controls, input) =
            session.view().map_or(Ok(Default::default()), |view| bot::play(&view))?;
        session.tick(controls, input)?;
        if let Some(folder) = arguments.film.as_ref().filter(|_| tick % arguments.every == 0) {
            std::fs::create_dir_all(folder)?;
            photograph(&mut *session, &folder.join(format!("{:05}.png", tick / arguments.every)))?;
        }
        if arguments.host.or(arguments.join).is_some() {
            std::thread::sleep(grainfall::desktop::TICK);
        }
        let Some(view) = session.view() else { continue };
        if found.replace(view.state.found) != found {
            let (gems, health) = (view.state.hidden_gems().count(), view.me.player.health);
            println!("tick {}: {gems} gems to find, health {health:.2}", view.world.tick());
        }
        won = view.state.is_won();
        if won && arguments.ticks.is_none() {
            break;
        }
    }
    arguments.screenshot.iter().try_for_each(|path| photograph(&mut *session, path))?;
    session.save()?;
    if won || arguments.ticks.is_some() { Ok(()) } else { Err("the bot has not won".into()) }
}
