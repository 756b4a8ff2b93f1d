//! Health, the flask, the tools, the score, and a line of advice.

use crate::scene::{BLUE, GEM, GOLD, RED, WHITE, art};
use crate::state::View;
use crate::tools::{FLASK_MASS, TOOLS};
use grainfall::render::Sprite;

const HELP: &str = "A/D: walk   W: fly   1-4: tool   Click: use it   Right click: fill the flask";

pub fn sprites(view: &View) -> Vec<Sprite> {
    let (me, state, mut all) = (view.me.player, view.state, Vec::new());
    let (liquid, mass) = &me.flask;
    let flask = (if *mass < 1.0 { "Empty" } else { liquid }, (mass / FLASK_MASS) as f32, BLUE);
    let breath = (me.breath < 1.0).then_some(("Breath", me.breath, WHITE));
    let bars = [("Health", me.health, RED), flask].into_iter().chain(breath);
    for ((name, share, color), y) in bars.zip([6.0, 14.0, 22.0]) {
        let bar = |width, color| Sprite::rect([width, 5.0], color).on_screen([0.0; 2], [6.0, y]);
        all.extend([bar(60.0, [56, 52, 68]), bar(60.0 * share.max(0.0), color)]);
        all.push(Sprite::text(name, WHITE).on_screen([0.0; 2], [69.0, y]));
    }
    for (slot, &tool) in (1..).zip(TOOLS) {
        let color = if tool == me.input.tool { GOLD } else { [170, 170, 184] };
        let x = 18.0 * (2 * slot - 1 - TOOLS.len() as i32) as f32;
        all.push(Sprite::text(&format!("{slot} {tool:?}"), color).on_screen([0.5, 1.0], [x, -6.0]));
    }
    for (slot, found) in state.found.into_iter().rev().enumerate() {
        let gem = art(GEM, WHITE).with_opacity(if found { 1.0 } else { 0.3 });
        all.push(gem.on_screen([1.0, 0.0], [-6.0 - 11.0 * slot as f32, 5.0]));
    }
    all.push(
        Sprite::text(&format!("Gold {}", state.gold), GOLD).on_screen([1.0, 0.0], [-6.0, 16.0]),
    );

    let fallen = format!("Felled by {}", me.hurt.0);
    let (title, advice) = match view.nearest_gem() {
        _ if state.is_lost() => (&*fallen, "Press R to start again from the camp"),
        _ if me.health <= 0.0 => (&*fallen, "A friend's touch will get you up"),
        None => ("You win!", "You have every gem, and the caves go on for ever"),
        Some((gem, ..80.0)) => ("", gem.hint),
        Some((_, cells)) => ("", &*format!("Follow the arrow to a gem: {:.0} m", cells / 8.0)),
    };
    all.push(Sprite::text(title, GOLD).scaled(3.0).on_screen([0.5, 0.2], [0.0; 2]));
    all.push(Sprite::text(advice, WHITE).on_screen([0.5, 0.0], [0.0, 6.0]));
    let help = if view.me.at.y < 60.0 { HELP } else { "" };
    all.push(Sprite::text(help, WHITE).on_screen([0.5, 1.0], [0.0, -16.0]));
    all
}
