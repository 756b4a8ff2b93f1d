//! What is seen beside the cells: the players, the gems, the arrow and the lights.

use crate::DVec2;
use crate::state::{Figure, View};
use grainfall::render::{Light, Sprite};

const MINER: &str = "..yyyy.. .yyyyyww yyyyyyyy .ksssks. .kssss.. gkcccc.. ggccccs. ggccccs. \
                     gkkkkk.. ..cccc.. ..cccc..";
const LEGS: [&str; 2] = ["..c..c.. ..c..c.. ..kk.kk.", ".cc..cc. .c....c. kk....kk"];
pub const GEM: &str =
    "..ppppp.. .pwwpppP. pwpppppPP ppppppPPP .ppppPPP. ..ppPPP.. ...pPP... ....P....";
const ARROW: &str = ".....w... .....pw.. wwwwwppw. ppppppppp PPPPPppP. .....pP.. .....P...";
const COATS: [[u8; 3]; 4] = [[224, 84, 56], [72, 144, 240], [96, 200, 96], [200, 120, 232]];
pub const WHITE: [u8; 3] = [255, 248, 232];
pub const BLUE: [u8; 3] = [90, 170, 250];
pub const GOLD: [u8; 3] = [255, 208, 64];
const PINK: [u8; 3] = [255, 104, 184];
pub const RED: [u8; 3] = [232, 64, 56];

pub fn art(rows: &str, coat: [u8; 3]) -> Sprite {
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
        let flashes = !player.hurt.0.is_empty() && tick < player.hurt.1 + 20 && tick % 8 < 4;
        let coat = if flashes { WHITE } else { coat };
        let miner = art(&format!("{MINER} {}", LEGS[usize::from(strides)]), coat).unlit();
        if player.health <= 0.0 {
            all.push(miner.turned(-std::f32::consts::FRAC_PI_2).at(at + DVec2::Y * 3.0));
            continue;
        }
        if character.controls.up && !stands {
            let jet = Sprite::rect([2.0, 3.0 + (tick % 3) as f32], [255, 176, 64]).unlit();
            all.push(jet.at(at + DVec2::new(-3.0 * heading.x.signum(), 4.0)));
        }
        let tool = Sprite::rect([6.0, 2.0], [190, 198, 210]);
        all.push(miner.flipped(heading.x < 0.0).at(at));
        all.push(tool.turned(heading.to_angle() as f32).at(at + heading * 5.0));
    }
    if let Some((gem, 50.0..)) = view.nearest_gem() {
        let way = (gem.place() - view.me.at).normalize();
        all.push(
            art(ARROW, PINK).turned(way.to_angle() as f32).at(view.me.at + way * 28.0).unlit(),
        );
    }
    all.extend(crate::hud::sprites(view));
    all
}

pub fn lights(view: &View) -> Vec<Light> {
    let gems = view.state.hidden_gems().map(|gem| Light::point(gem.place().into(), PINK, 70.0));
    let lamps = view.everyone.iter().flat_map(|figure| {
        let lamp =
            |reach| Light::point((figure.at - DVec2::Y * 3.0).into(), [255, 228, 184], reach);
        let heading = figure.player.input.heading().as_vec2().into();
        // It comes on as the miner goes under the ground.
        let power = (figure.at.y as f32 / 50.0).clamp(0.1, 1.0);
        [
            lamp(80.0).with_intensity(1.4 * power),
            lamp(120.0).with_cone(heading, 1.0).with_intensity(4.0 * power),
        ]
    });
    gems.chain(lamps).collect()
}
