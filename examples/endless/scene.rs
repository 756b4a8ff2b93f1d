//! What is seen beside the cells: players, gems and the HUD.

use crate::DVec2;
use crate::state::{Figure, GEMS, View};
use crate::tools::{FLASK_MASS, TOOLS};
use grainfall::render::Sprite;

const MINER: &str = "..yyyy.. .yyyyyww yyyyyyyy .ksssks. .kssss.. gkcccc.. ggccccs. ggccccs. \
                     gkkkkk.. ..cccc.. ..cccc..";
const LEGS: [&str; 2] = ["..c..c.. ..c..c.. ..kk.kk.", ".cc..cc. .c....c. kk....kk"];
const GEM: &str = "..ppppp.. .pwwpppP. pwpppppPP ppppppPPP .ppppPPP. ..ppPPP.. ...pPP... ....P....";
const ARROW: &str = "pp... .ppp. ..ppp .ppp. pp...";
const COATS: [[u8; 3]; 4] = [[224, 84, 56], [72, 144, 240], [96, 200, 96], [200, 120, 232]];
const WHITE: [u8; 3] = [255, 248, 232];
const GREY: [u8; 3] = [170, 170, 184];
const GOLD: [u8; 3] = [255, 208, 64];
const PINK: [u8; 3] = [255, 104, 184];
const RED: [u8; 3] = [232, 64, 56];
const HELP: &str =
    "A/D walk   W fly   S dive   1-4 tool   Click: use   Right click: fill the flask";

fn art(rows: &str, coat: [u8; 3]) -> Sprite {
    let rest = [
        ('k', [44, 32, 40]),
        ('s', [248, 196, 156]),
        ('g', [140, 148, 164]),
        ('P', [200, 40, 128]),
    ];
    Sprite::art(rows, &[[('c', coat), ('w', WHITE), ('y', GOLD), ('p', PINK)], rest].concat())
}

pub fn sprites(view: &View) -> Vec<Sprite> {
    let (tick, mut all) = (view.world.tick(), Vec::new());
    for gem in view.state.hidden_gems() {
        all.push(art(GEM, PINK).at(gem.place() + DVec2::Y * (tick as f64 / 20.0).sin()).unlit());
    }
    for (&Figure { at, character, player }, &coat) in view.everyone.iter().zip(COATS.iter().cycle())
    {
        let (heading, stands) = (player.input.heading(), character.contacts().ground.is_some());
        let strides = !stands || character.velocity().x != 0.0 && tick % 14 < 7;
        let coat = if is_hurting(view, player.hurt.1) && tick % 8 < 4 { WHITE } else { coat };
        let miner = art(&format!("{MINER} {}", LEGS[usize::from(strides)]), coat);
        if player.health <= 0.0 {
            all.push(miner.turned(-std::f32::consts::FRAC_PI_2).at(at + DVec2::Y * 3.0).unlit());
            continue;
        }
        if character.controls.up && !stands {
            let jet = Sprite::rect([2.0, 3.0 + (tick % 3) as f32], [255, 176, 64]).unlit();
            all.push(jet.at(at + DVec2::new(-3.0 * heading.x.signum(), 4.0)));
        }
        let tool = Sprite::rect(
            [6.0, 2.0],
            [[190, 198, 210], RED, [90, 170, 250], [255, 150, 40]][player.input.tool as usize % 4],
        );
        all.push(miner.flipped(heading.x < 0.0).at(at));
        all.push(tool.turned(heading.to_angle() as f32).at(at + heading * 5.0));
    }
    if let Some(gem) = view.nearest_gem().filter(|gem| gem.place().distance(view.me.at) > 50.0) {
        let way = (gem.place() - view.me.at).normalize();
        all.push(
            art(ARROW, PINK).turned(way.to_angle() as f32).at(view.me.at + way * 24.0).unlit(),
        );
    }
    all.extend(hud(view));
    all
}

fn is_hurting(view: &View, since: u64) -> bool {
    since > 0 && view.world.tick() < since + 20
}

fn hud(view: &View) -> Vec<Sprite> {
    let (me, state, mut all) = (view.me.player, view.state, Vec::new());
    let (liquid, mass) = &me.flask;
    let bars = [
        ("Health", me.health, RED),
        (if *mass < 1.0 { "Empty" } else { liquid }, (mass / FLASK_MASS) as f32, [90, 170, 250]),
        ("Breath", me.breath, WHITE),
    ];
    for (row, (name, share, color)) in
        bars.into_iter().take(2 + usize::from(me.breath < 1.0)).enumerate()
    {
        let y = 6.0 + 8.0 * row as f32;
        let bar =
            |width: f32, color| Sprite::rect([width, 5.0], color).on_screen([0.0; 2], [6.0, y]);
        all.extend([bar(60.0, [16, 12, 24]).with_opacity(0.7), bar(60.0 * share.max(0.0), color)]);
        all.push(Sprite::text(name, WHITE).on_screen([0.0; 2], [69.0, y]));
    }
    for (slot, tool) in TOOLS.into_iter().enumerate() {
        let label = Sprite::text(
            &format!("{} {tool:?}", slot + 1),
            if tool == me.input.tool { GOLD } else { GREY },
        );
        all.push(
            label.on_screen(
                [0.5, 1.0],
                [(slot as f32 + 0.5 - TOOLS.len() as f32 / 2.0) * 36.0, -6.0],
            ),
        );
    }
    for (slot, found) in state.found.into_iter().enumerate() {
        let gem = art(GEM, PINK).with_opacity(if found { 1.0 } else { 0.25 });
        all.push(gem.on_screen([1.0, 0.0], [11.0 * (slot as f32 - GEMS.len() as f32) + 5.0, 5.0]));
    }
    all.push(
        Sprite::text(&format!("Gold {}", state.gold), GOLD).on_screen([1.0, 0.0], [-6.0, 16.0]),
    );

    let fallen = format!("Felled by {}", me.hurt.0);
    let (title, advice) = match view
        .nearest_gem()
        .map(|gem| (gem, gem.place().distance(view.me.at)))
    {
        _ if state.is_lost() => (&*fallen, "Press R to start again from the camp".into()),
        _ if me.health <= 0.0 => (&*fallen, "A friend's touch will get you up".into()),
        None => ("You win!", "You have every gem. The caves go on for ever".into()),
        Some((gem, ..90.0)) => ("", gem.hint.to_string()),
        Some((_, distance)) => ("", format!("Follow the arrow to a gem: {:.0} m", distance / 8.0)),
    };
    all.push(Sprite::text(title, GOLD).scaled(3.0).on_screen([0.5, 0.2], [0.0; 2]));
    all.push(Sprite::text(&advice, WHITE).on_screen([0.5, 0.0], [0.0, 6.0]));
    if view.me.at.y < 40.0 {
        all.push(Sprite::text(HELP, WHITE).on_screen([0.5, 1.0], [0.0, -16.0]));
    }
    all
}
