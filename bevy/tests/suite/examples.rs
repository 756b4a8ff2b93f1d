//! Plays both examples in a window. A cell is four pixels wide in each.

use crate::Suite;
use crate::desktop::Desktop;
use crate::photo::{Photo, Rgb};

pub fn register(suite: &mut Suite) {
    cases!(suite.desktop: paint_pours_and_survives_resizing);
    #[cfg(feature = "avian2d")]
    cases!(suite.desktop: physics_drops_blasts_saves_and_loads);
}

fn is_water([red, _, blue]: Rgb) -> bool {
    blue > 110 && red < blue / 2
}

/// Sand, or wood.
fn is_warm([red, green, blue]: Rgb) -> bool {
    red > 60 && red > green && green > blue.saturating_add(10)
}

/// The share of some cells that pass a test.
fn share(photo: &Photo, [x, y, width, height]: [u32; 4], test: fn(Rgb) -> bool) -> f32 {
    let cells = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
    cells.filter(|&(x, y)| test(photo.at(4 * x + 2, 4 * y + 2))).count() as f32
        / (width * height) as f32
}

fn paint_pours_and_survives_resizing() {
    let mut desktop = Desktop::open("paint");
    let is_whole = |photo: &Photo| share(photo, [196, 140, 12, 8], is_water) > 0.9;
    desktop.expect("example-paint-start", is_whole);
    for (button, x, test) in [(1, 60, is_warm as fn(Rgb) -> bool), (3, 270, is_water)] {
        desktop.act(&format!("mousemove {} 80 mousedown {button}", 4 * x));
        desktop.expect("example-paint", |photo| share(photo, [x - 2, 90, 4, 20], test) > 0.3);
        desktop.act(&format!("mouseup {button}"));
    }

    desktop.act("mousedown 1");
    for size in ["900 500", "1100 640", "800 600", "1200 700", "640 480", "1280 720"] {
        desktop.act(&format!("windowsize WINDOW {size} sleep 1"));
    }
    desktop.act("mousemove 800 80");
    desktop.expect("example-paint-resized", |photo| share(photo, [198, 60, 4, 20], is_warm) > 0.3);
}

#[cfg(feature = "avian2d")]
fn physics_drops_blasts_saves_and_loads() {
    let mut desktop = Desktop::open("physics");
    let jetty = |photo: &Photo| share(photo, [112, 93, 14, 3], is_warm);
    desktop.expect("example-physics-start", |photo| jetty(photo) > 0.8);

    let is_ball = |[red, green, _]: Rgb| red > 200 && green < 60;
    desktop.act("mousemove 1000 380 click 2");
    desktop
        .expect("example-physics-ball", |photo| share(photo, [160, 114, 120, 14], is_ball) > 0.02);
    desktop.act("mousemove 320 240 click 1");
    desktop.expect("example-physics", |photo| share(photo, [66, 86, 28, 4], is_warm) > 0.3);

    desktop.act("key s");
    let save = desktop.folder.path().join("harbour.grain");
    let saved = desktop.until("the save", |_| grainfall::files::load(&save).ok());
    // The scene's four bodies, the crate and the ball.
    assert_eq!(saved.motions.len(), 6);

    desktop.act("mousemove 290 378 click 3");
    let afloat = |photo: &Photo| share(photo, [68, 110, 60, 26], is_warm);
    desktop.expect("example-physics-blast", |photo| jetty(photo) < 0.2 && afloat(photo) > 0.1);
    desktop.act("key l");
    desktop.expect("example-physics-loaded", |photo| jetty(photo) > 0.8);
}
