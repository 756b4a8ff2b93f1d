//! The real viewer in a real window, used as a person would.

use super::desktop::{self, Desktop};
use super::image::{Image, Rgb, is_red};
use crate::harness::Suite;
use grainfall::{Gpu, MaterialId, Rect, World, files};
use std::process::Command;

pub fn register(suite: &mut Suite) {
    let linux = cfg!(target_os = "linux");
    let display = if linux { desktop::missing() } else { Some("Linux") };
    let all = display.or((!suite.has_gpu()).then_some("a GPU adapter"));
    macro_rules! needing {
        ($missing:expr => $($case:ident),+) => {
            $(suite.unless($missing, concat!(module_path!(), "::", stringify!($case)), $case);)+
        };
    }
    needing!(all => painting_and_looking_around, reloading, saves_and_replays, frames_and_screenshot);
    needing!(all => throwing_things, cutting_and_dragging, the_workshop);
    needing!(display => without_an_adapter_it_says_what_to_do);
    needing!((!linux).then_some("Linux") => without_a_display_it_says_what_to_do);
    cases!(suite.plain: bad_arguments_are_refused_before_a_window_opens);
}

/// Where the world is drawn in the default window. [`SCENE`] has 8 pixels a cell there.
const STAGE: Rect = Rect::new(256, 48, 1024, 640);
const SCENE: &str =
    "base = 'classic'\nwidth = 128\nheight = 80\n[materials.ruby]\ncolor = '#f00000'\n";

fn is_sand([red, green, blue]: Rgb) -> bool {
    red > 140 && green > 110 && red > green && blue < green - 25
}

fn middle(rect: Rect) -> (i32, i32) {
    (rect.x + rect.width as i32 / 2, rect.y + rect.height as i32 / 2)
}

fn red_part(image: &Image) -> Option<Rect> {
    image.extent(STAGE, is_red)
}

fn painting_and_looking_around() {
    let mut desktop = Desktop::new();
    desktop.view("cpu", SCENE);
    let panel = Rect::new(0, 0, 256, 720);
    let swatch = desktop.wait_for("the palette", |d| d.look().extent(panel, |p| p == [0xf0, 0, 0]));
    let (x, y) = middle(swatch);
    desktop.act(&format!("mousemove {x} {y} click 1"));

    // One leap of the pointer, from cell (20, 30) to cell (100, 30), with the radius of 6.
    desktop.act("mousemove 420 292 mousedown 1 mousemove 1060 292 mouseup 1 mousemove 700 600");
    let bar = Rect::new(256 + 14 * 8, 48 + 24 * 8, 93 * 8, 13 * 8);
    let unbroken = |image: &Image| (420..1060).all(|x| is_red(image.at((x, 292))));
    desktop.wait_to_see("a stroke", |image| red_part(image) == Some(bar) && unbroken(image));

    desktop.act("mousemove 740 260 click 3 mousemove 700 600");
    let holed = |image: &Image| !is_red(image.at((740, 292))) && is_red(image.at((680, 292)));
    desktop.wait_to_see("a hole", holed);
    desktop.act("key ctrl+z");
    desktop.wait_to_see("the hole undone", unbroken);

    // Paused, sand hangs where it is put, and falls one row for each step.
    desktop.act("key space");
    desktop.wait_for_title("scene.toml (paused) - grainfall");
    desktop.act("key 3 mousemove 1204 132 click 1 mousemove 700 600");
    let sand_top = |image: &Image| image.extent(STAGE, is_sand).map(|sand| sand.y);
    desktop.wait_to_see("sand", |image| sand_top(image).is_some());
    desktop.wait_for_sleep();
    assert_eq!(sand_top(&desktop.look()), Some(48 + 4 * 8));
    desktop.act("key n n n");
    desktop.wait_to_see("three steps", |image| sand_top(image) == Some(48 + 7 * 8));
    desktop.act("key space");
    desktop.wait_to_see("a pile", |image| sand_top(image) > Some(560));
    desktop.wait_for_sleep();

    // Sand goes only into air until overwriting is on.
    desktop.act("key space mousemove 500 292 click 1 key o mousemove 900 292 click 1");
    let image = desktop.wait_to_see("overwriting", |image| is_sand(image.at((900, 292))));
    assert!(is_red(image.at((500, 292))));
    desktop.act("key z mousemove 700 600");
    desktop.wait_to_see("overwriting undone", unbroken);

    let outlined = |image: &Image| image.extent(STAGE, |[r, g, b]| r > 200 && g < 130 && b > 200);
    assert_eq!(outlined(&desktop.look()), None);
    desktop.act("key c");
    desktop.wait_to_see("outlines", |image| outlined(image).is_some_and(|r| r.width > 700));
    desktop.act("key c");

    // The bar grows, and its top left corner stays under the pointer.
    desktop.act(&format!("mousemove {} {} click --repeat 2 4 mousemove 700 600", bar.x, bar.y));
    let enlarged_at = |image: &Image, x: i32, y: i32| {
        let near = |red: Rect| red.x.abs_diff(x) + red.y.abs_diff(y) <= 3;
        red_part(image).is_some_and(|red| near(red) && red.height > bar.height * 4 / 3)
    };
    desktop.wait_to_see("the zoom", |image| enlarged_at(image, bar.x, bar.y));
    desktop.act("mousedown 2 mousemove 750 570 mouseup 2");
    desktop.wait_to_see("the pan", |image| enlarged_at(image, bar.x + 50, bar.y - 30));

    // Half the stage, so 4 pixels a cell.
    desktop.act("key f windowsize WINDOW 768 400");
    let half = Rect::new(256 + 14 * 4, 48 + 24 * 4, 93 * 4, 13 * 4);
    desktop.wait_to_see("the resize", |image| red_part(image) == Some(half));
    desktop.act("key r");
    desktop.wait_to_see("the reset", |image| red_part(image).is_none());
}

fn reloading() {
    let with_block = |x| format!("{SCENE}[[paint]]\nmaterial = 'ruby'\nrect = [{x}, 60, 10, 10]\n");
    let lower = Rect::new(256, 400, 1024, 288);
    let block_at = |image: &Image, x: i32| {
        image.extent(lower, is_red) == Some(Rect::new(256 + x * 8, 48 + 60 * 8, 80, 80))
    };
    let banner = |image: &Image| image.extent(Rect::new(256, 48, 1024, 200), is_red).is_some();
    let mut desktop = Desktop::new();
    desktop.view("gpu", &with_block(10));
    desktop.wait_to_see("the scene", |image| block_at(image, 10) && !banner(image));

    std::fs::write(desktop.path("scene.toml"), "width = 'wide'").unwrap();
    let image = desktop.wait_to_see("the error", banner);
    assert!(block_at(&image, 10), "the running world is kept");

    // As editors save, and with a change of materials.
    std::fs::write(desktop.path("draft"), with_block(50).replace("ruby", "garnet")).unwrap();
    std::fs::rename(desktop.path("draft"), desktop.path("scene.toml")).unwrap();
    desktop.wait_to_see("the new scene", |image| block_at(image, 50) && !banner(image));

    let ruby = |color| format!("[materials.gem]\ncolor = '{color}'");
    std::fs::write(desktop.path("gems.toml"), ruby("#0000f0")).unwrap();
    let scene = with_block(30).replace("material = 'ruby'", "material = 'gem'");
    std::fs::write(desktop.path("scene.toml"), format!("include = ['gems.toml']\n{scene}"))
        .unwrap();
    desktop.wait_to_see("a blue block", |image| image.extent(lower, is_red).is_none());
    std::fs::write(desktop.path("gems.toml"), ruby("#f00000")).unwrap();
    desktop.wait_to_see("the included file's change", |image| block_at(image, 30));
    desktop.act("key Next");
    desktop.wait_for_title("showcase - grainfall");
}

fn saves_and_replays() {
    let rain = "[[paint]]\nmaterial = 'water'\nrect = [0, 10, 128, 3]\nfill = 0.002\nat = 0\nuntil = 100000\n";
    let mut desktop = Desktop::new();
    desktop.view("gpu", &format!("{SCENE}{rain}"));
    desktop.act("key ctrl+r");
    desktop.wait_for_title("scene.toml (recording) - grainfall");
    desktop.act("mousemove 500 140 mousedown 1");
    desktop.wait_to_see("poured sand", |image| {
        image.extent(Rect::new(256, 400, 1024, 288), is_sand).is_some()
    });
    // A stroke of wood that is undone, and one of ruby made while paused.
    desktop.act("mouseup 1 key 2 mousemove 900 300 click 1 key z key space key 8 mousemove 1100 300 click 1");
    desktop.act("key ctrl+r key ctrl+s key p");
    let log = desktop.wait_for("three files", |d| {
        Some(d.log()).filter(|log| log.matches("grainfall-").count() == 3)
    });
    let word = |start: &str| log.split_whitespace().find(|word| word.starts_with(start)).unwrap();
    let after = |before: &str| log.split(before).nth(1).unwrap().split(['`', '\n']).next().unwrap();

    let saved = files::load(desktop.path(word("grainfall-save"))).unwrap().bitmap;
    assert_eq!(saved.material((105, 31)).index(), 8);
    assert!(saved.totals().iter().all(|amount| amount.material != MaterialId::WOOD));
    let mut replay =
        World::on_cpu(files::load(desktop.path(word("grainfall-replay"))).unwrap()).unwrap();
    replay.step(None, after("--ticks ").parse().unwrap()).unwrap();
    assert_eq!(replay.bitmap().unwrap().hash(), saved.hash());
    assert_eq!(after("hash "), saved.hash().to_string());
    assert_eq!(Image::from_png(&desktop.path(word("grainfall-screenshot"))).width, 1280);

    let has_ruby = |image: &Image| is_red(image.at((1100, 300)));
    desktop.act("key x");
    desktop.wait_to_see("an empty world", |image| !has_ruby(image));
    // The box for the path offers the last save.
    desktop.act("key ctrl+o");
    desktop.wait_to_see("the box", |image| image.at((4, 4)) != [0x1a, 0x1d, 0x26]);
    desktop.act("key Return");
    desktop.wait_to_see("the save", has_ruby);

    // Typing replaces the name on offer.
    desktop.wait_for_title(&format!("{} (paused) - grainfall", word("grainfall-save")));
    desktop.wait_for_sleep();
    desktop.act("key ctrl+o");
    desktop.wait_to_see("the box again", |image| image.at((4, 4)) != [0x1a, 0x1d, 0x26]);
    desktop.act("type scene.toml");
    desktop.act("key Return");
    desktop.wait_for_title("scene.toml (paused) - grainfall");

    desktop.act("key ctrl+r key ctrl+q");
    assert!(desktop.wait_for("the exit", Desktop::viewer_status).success());
    assert_eq!(desktop.log().matches("grainfall-replay").count(), 2, "quitting keeps a recording");
}

fn throwing_things() {
    let wall = "[[paint]]\nmaterial = 'ruby'\nrect = [0, 0, 50, 30]\n";
    let mut desktop = Desktop::new();
    desktop.view("gpu", &format!("gravity = 0.25\nmax_flying = 5000\n{SCENE}{wall}"));
    let whole = |image: &Image| (256..656).all(|x| is_red(image.at((x, 132))));
    desktop.wait_to_see("the wall", whole);
    desktop.act("key ctrl+r");
    desktop.wait_for_title("scene.toml (recording) - grainfall");

    // At cell (25, 10), with a radius of 20.
    let blast = "key k mousemove 460 132 click 1 mousemove 1200 100";
    let crater = |image: &Image| !is_red(image.at((310, 132))) && is_red(image.at((280, 132)));
    desktop.act(blast);
    desktop.wait_to_see("a crater", crater);
    desktop.act("key z");
    desktop.wait_to_see("the blast undone", whole);
    desktop.act(blast);
    desktop.wait_to_see("the crater again", crater);

    // The jet goes further than the pointer, and higher than sand could pile.
    let sand_in = |area| move |image: &Image| image.extent(area, is_sand).is_some();
    desktop.act("key j mousemove 400 600 mousedown 1 mousemove 700 340");
    desktop.wait_to_see("a jet", sand_in(Rect::new(760, 300, 400, 240)));
    desktop.act("mouseup 1 key z key 8 mousemove 800 200 mousedown 1 mousemove 1000 200");
    desktop.wait_to_see("what cannot fly, along the aim", |image| is_red(image.at((900, 212))));
    desktop.act("mouseup 1 key z");
    desktop.wait_to_see("both undone", |image| {
        !is_red(image.at((900, 212))) && image.extent(STAGE, is_sand).is_none()
    });

    // Upward, which nothing that is merely painted can go. A busy machine may see no speed in it.
    desktop.act("key b key 3");
    desktop.wait_for("a fling", |desktop| {
        let moves = " sleep 0.03 mousemove_relative -- 0 -60".repeat(6);
        desktop.act(&format!("mousemove 1000 660 mousedown 1{moves} mouseup 1"));
        let thrown = sand_in(Rect::new(800, 48, 400, 180));
        (0..100).any(|_| thrown(&desktop.look())).then_some(())
    });
    desktop.act("key j key 4 mousemove 400 500 mousedown 1 mousemove 600 400");
    desktop.wait_to_see("water", |image| {
        image
            .extent(Rect::new(500, 320, 300, 200), |[red, _, blue]| blue > 180 && red < 140)
            .is_some()
    });

    desktop.act("key space mouseup 1 key ctrl+r key ctrl+s key x key ctrl+s");
    let log = desktop.wait_for("three files", |d| {
        Some(d.log()).filter(|log| log.matches("grainfall-").count() == 3)
    });
    let load = |name| files::load(desktop.path(&format!("grainfall-{name}.grain"))).unwrap();
    let [saved, cleared] = ["save-2", "save-3"].map(|name| load(name).bitmap);
    let ticks = log.split("--ticks ").nth(1).unwrap().split('`').next().unwrap();
    let mut replay = World::on_cpu(load("replay-1")).unwrap();
    replay.step(None, ticks.parse().unwrap()).unwrap();
    assert!(saved.flying_cells().count() > 0);
    assert_eq!(replay.bitmap().unwrap().hash(), saved.hash());
    assert_eq!((cleared.gravity(), cleared.max_flying()), (0.25, 5000));
}

fn cutting_and_dragging() {
    let ledge = "[[paint]]\nmaterial = 'ruby'\nrect = [0, 20, 50, 8]\n";
    let mut desktop = Desktop::new();
    desktop.view("cpu", &format!("{SCENE}{ledge}"));
    let red_in = |area| move |image: &Image| image.extent(area, is_red).is_some();
    let (floor, corner) = (Rect::new(256, 640, 1024, 48), Rect::new(1000, 48, 280, 300));
    desktop.wait_to_see("the ledge", red_in(STAGE));
    desktop.act("key ctrl+r");
    desktop.wait_for_title("scene.toml (recording) - grainfall");

    desktop.act("mousemove 400 240 click 3 mousemove 1200 600");
    desktop.wait_to_see("its end on the floor", red_in(floor));
    desktop.wait_for_sleep();
    let (x, y) = middle(desktop.look().extent(floor, is_red).unwrap());
    desktop.act(&format!("key g mousemove {x} {y} mousedown 1 mousemove 1120 150"));
    desktop.wait_to_see("it lifted", red_in(corner));
    desktop.act("mouseup 1 key z");
    desktop.wait_to_see("the lift undone", |image| {
        red_in(Rect::new(256, 640, 500, 48))(image) && !red_in(corner)(image)
    });
    desktop.wait_for_sleep();

    desktop.act("key space key ctrl+r key ctrl+s");
    let log = desktop.wait_for("two files", |d| {
        Some(d.log()).filter(|log| log.matches("grainfall-").count() == 2)
    });
    let load = |name| files::load(desktop.path(&format!("grainfall-{name}.grain"))).unwrap();
    let ticks = log.split("--ticks ").nth(1).unwrap().split('`').next().unwrap();
    let (mut replay, saved) = (World::on_cpu(load("replay-1")).unwrap(), load("save-2"));
    replay.step(None, ticks.parse().unwrap()).unwrap();
    assert_eq!((replay.bitmap().unwrap().hash(), saved.motions.len()), (saved.bitmap.hash(), 1));
}

fn the_workshop() {
    let mut desktop = Desktop::new();
    desktop.view("gpu", SCENE);
    desktop.act("key ctrl+r");
    desktop.wait_for_title("scene.toml (recording) - grainfall");
    // A box from cell (10, 50) to (29, 59), and a line along row 70.
    let block = Rect::new(256 + 80, 48 + 400, 160, 80);
    desktop.act(
        "key 8 key v mousemove 340 452 mousedown 1 mousemove 492 524 mouseup 1 mousemove 700 100",
    );
    desktop.wait_to_see("a box", |image| red_part(image) == Some(block));
    desktop.act("key l mousemove 900 612 mousedown 1 mousemove 1100 612 mouseup 1");
    desktop.wait_to_see("a line", |image| is_red(image.at((1000, 612))));

    // The file changes only a colour, so the world stays, and so does the way back.
    let is_green = |[red, green, blue]: Rgb| green > 90 && red < green / 3 && blue < green / 3;
    std::fs::write(desktop.path("scene.toml"), SCENE.replace("f00000", "00f000")).unwrap();
    desktop.wait_to_see("the new colour", |image| is_green(image.at((1000, 612))));
    desktop.act("key z mousemove 700 100");
    desktop.wait_to_see("the line undone", |image| image.extent(STAGE, is_green) == Some(block));

    // The scene has no lava, but the palette has.
    let lava =
        |d: &mut Desktop| d.look().extent(Rect::new(0, 0, 256, 720), |p| p == [0xff, 0x5e, 0x14]);
    let (x, y) = middle(desktop.wait_for("the palette", lava));
    desktop.act(&format!(
        "mousemove {x} {y} click 1 key a mousemove 1000 400 click 1 mousemove 700 100"
    ));
    let is_hot = |[red, _, blue]: Rgb| red > 200 && blue < 100;
    desktop.wait_to_see("what the tap poured", |image| {
        image.extent(Rect::new(256, 660, 1024, 28), is_hot).is_some()
    });

    desktop.act("key space key ctrl+r key ctrl+s");
    let log = desktop.wait_for("two files", |d| {
        Some(d.log()).filter(|log| log.matches("grainfall-").count() == 2)
    });
    let load = |desktop: &Desktop, name: &str| files::load(desktop.path(name)).unwrap();
    let ticks = log.split("--ticks ").nth(1).unwrap().split('`').next().unwrap();
    let mut replay = World::on_cpu(load(&desktop, "grainfall-replay-1.grain")).unwrap();
    replay.step(None, ticks.parse().unwrap()).unwrap();
    let saved = load(&desktop, "grainfall-save-2.grain").bitmap;
    assert_eq!(
        (replay.bitmap().unwrap().hash(), replay.materials()),
        (saved.hash(), saved.materials())
    );

    // In the panel, the swatch of the colour opens a picker.
    desktop.act("key 8 key m");
    let swatch =
        |d: &mut Desktop| d.look().extent(Rect::new(900, 48, 380, 200), |p| p == [0, 0xf0, 0]);
    let (x, y) = middle(desktop.wait_for("the panel", swatch));
    desktop.act(&format!("mousemove {x} {y} click 1"));
    desktop.wait_for_sleep();
    desktop.act(&format!("mousemove {} {} click 1", x - 200, y + 150));
    desktop.wait_to_see("the chosen colour", |image| image.extent(block, is_green).is_none());
    desktop.act("key Escape");
    desktop.wait_for_sleep();
    desktop.act("key ctrl+m");
    desktop.wait_for("the scene", |d| d.log().contains("Wrote scene.toml").then_some(()));
    let written = load(&desktop, "scene.toml").bitmap;
    assert_ne!(written.materials().get(MaterialId::new(8)).unwrap().color, [0, 0xf0, 0]);
    assert!(written.materials().id("lava").is_some());
}

fn frames_and_screenshot() {
    let desktop = Desktop::new();
    let grain = "[[paint]]\nmaterial = 'sand'\nrect = [64, 5, 1, 1]\n";
    std::fs::write(desktop.path("scene.toml"), format!("{SCENE}{grain}")).unwrap();
    let software = Gpu::is_software(&Gpu::wait_open().unwrap().device);
    for flag in ["", "--backend gpu", "--backend cpu"] {
        let arguments = format!("view scene.toml --frames 6 --screenshot shot.png {flag}");
        let output =
            desktop.grainfall(&arguments).env("WINIT_X11_SCALE_FACTOR", "2").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let noticed = String::from_utf8_lossy(&output.stderr).contains("running on the CPU");
        assert_eq!(noticed, software && flag.is_empty());
        let image = Image::from_png(&desktop.path("shot.png"));
        assert_eq!((image.width, image.height), (2560, 1440));
        let found = image.extent(Rect::new(512, 96, 2048, 1280), is_sand);
        assert_eq!(found, Some(Rect::new(512 + 64 * 16, 96 + 11 * 16, 16, 16)));
    }
}

fn assert_refused(command: &mut Command, words: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn without_an_adapter_it_says_what_to_do() {
    let desktop = Desktop::new();
    let words = ["no GPU adapter", "mesa-vulkan-drivers", "grainfall run"];
    assert_refused(desktop.grainfall("view").env("WGPU_BACKEND", "metal"), &words);
}

fn headless() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grainfall"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn without_a_display_it_says_what_to_do() {
    assert_refused(&mut headless(), &["no display", "DISPLAY", "grainfall run"]);
}

fn bad_arguments_are_refused_before_a_window_opens() {
    for (args, word) in [
        ("view absent.toml", "absent.toml"),
        ("view --frames 0", "--frames"),
        ("view --screenshot a.png", "--frames"),
        ("view --frames 1 --screenshot a.jpg", "must end in .png"),
        ("view --frames 1 --screenshot absent/a.png", "absent/a.png: cannot be written"),
    ] {
        assert_refused(headless().args(args.split(' ')), &[word]);
    }
}
