//! The files that `grainfall run` writes.

use super::command::Folder;
use super::{everything, fixture, rows, scene};
use crate::harness::Suite;
use grainfall::{Bitmap, Gpu, World, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        text_is_a_symbol_for_each_cell,
        a_flat_picture_loads_as_its_world,
        a_level_is_read_by_nearest_color_or_as_a_mask,
        a_flat_gif_shows_every_frame_exactly,
        a_gif_holds_all_256_colors,
        a_gif_is_spaced_to_suit_the_run,
        an_unwritable_output_is_refused_before_the_run,
        a_run_that_could_not_be_saved_is_refused_before_it_begins,
    );
    cases!(suite.gpu: shaded_pictures_are_the_same_from_either_backend, a_large_gif_follows_what_changes);
}

type Pixels = Vec<[u8; 3]>;

fn png(bytes: Vec<u8>) -> ((u32, u32), Pixels) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    (reader.info().size(), rgb.as_chunks().0.into())
}

/// What a player shows after each frame.
fn played(bytes: &[u8]) -> Vec<Pixels> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut canvas = vec![[0; 3]; width * usize::from(decoder.height())];
    let show = |frame: Result<gif::Frame<'_>, _>| {
        let frame = frame.unwrap();
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (i, &[color @ .., alpha]) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
            if alpha != 0 {
                canvas[(top + i / across) * width + left + i % across] = color;
            }
        }
        canvas.clone()
    };
    decoder.into_iter().map(show).collect()
}

fn flat(bitmap: &Bitmap) -> Pixels {
    let color = |at| bitmap.materials().get(bitmap.material(at)).unwrap().color;
    bitmap.grid().bounds().cells().map(color).collect()
}

fn text_is_a_symbol_for_each_cell() {
    let folder = Folder::with_scene(
        "height = 2\nmap = 's.#'\nmaterials.mud.color = '#112233'\n\
         paint = [{ material = 'mud', rect = [1, 1, 1, 1] }]",
    );
    folder.report("a.toml --ticks 1 --backend cpu --out OUT.TXT");
    assert_eq!(folder.read("OUT.TXT"), b"..#\ns?.\n");
}

fn a_flat_picture_loads_as_its_world() {
    let text = format!("map = '''\n{}\n{}\n'''", ".#Wswogf".repeat(9), "s.f".repeat(24));
    let (folder, start) = (Folder::with_scene(&text), scene(&text).bitmap);
    folder.report("a.toml --ticks 0 --backend cpu --flat --out a.png");
    assert_eq!(png(folder.read("a.png")), ((72, 2), flat(&start)));
    assert_eq!(folder.report("a.png --ticks 0 --backend cpu")["hash"], start.hash().to_string());
    folder.report("a.toml --ticks 0 --backend cpu --flat --scale 2 --out b.png");
    let doubled = rows(&files::load(folder.path("b.png")).unwrap().bitmap);
    assert_eq!((doubled.len(), &doubled[1][..6], &doubled[2][..6]), (4, "..##WW", "ss..ff"));
}

fn a_level_is_read_by_nearest_color_or_as_a_mask() {
    let folder = Folder::with_scene("");
    std::fs::copy(fixture("level-narrow-interlaced.png"), folder.path("a.PNG")).unwrap();
    folder.refuses("a.PNG --ticks 0", &["a.PNG", "#555555", "(0, 0)", "--nearest"]);
    let cells =
        |flag| folder.report(&format!("a.PNG --ticks 0 --backend cpu {flag}"))["cells"].take();
    assert_eq!(cells("--mask Sand"), serde_json::json!({ "sand": 6 }));
    assert_eq!(cells("--nearest"), serde_json::json!({ "stone": 4, "gas": 2 }));
}

fn a_flat_gif_shows_every_frame_exactly() {
    let folder = Folder::with_scene(&everything());
    folder.report("a.toml --ticks 64 --every 5 --backend cpu --flat --out a.gif");
    let (frames, mut world) =
        (played(&folder.read("a.gif")), World::on_cpu(scene(&everything())).unwrap());
    assert_eq!(frames.len(), 14);
    for frame in frames {
        assert!(frame == flat(world.bitmap().unwrap()), "at tick {}", world.tick());
        world.step(None, (64 - world.tick()).min(5)).unwrap();
    }
}

fn a_gif_holds_all_256_colors() {
    let mut text = "height = 3\nwidth = 256\nmap = '.#Wswogf'\n".to_owned();
    for id in 8..256 {
        text += &format!("[materials.m{id}]\ncolor = '#0101{id:02x}'\n");
        text += &format!("[[paint]]\nmaterial = 'm{id}'\nrect = [{id}, 0, 1, 1]\n");
    }
    let folder = Folder::with_scene(&text);
    folder.report("a.toml --ticks 1 --backend cpu --flat --out a.gif --out a.png");
    assert!(
        played(&folder.read("a.gif")) == [flat(&scene(&text).bitmap), png(folder.read("a.png")).1]
    );
}

fn a_gif_is_spaced_to_suit_the_run() {
    let folder = Folder::with_scene("base = 'classic'\nheight = 60\nmap = 's'");
    let frames = |flags| {
        folder.report(&format!("a.toml --backend cpu --flat --out a.gif --ticks {flags}"));
        played(&folder.read("a.gif")).len()
    };
    assert_eq!([frames("0"), frames("9"), frames("3000")], [1, 10, 151]);
    assert!((30..40).contains(&frames("1000000 --until-settled")));
}

fn an_unwritable_output_is_refused_before_the_run() {
    let folder = Folder::with_scene("map = 's'");
    std::fs::create_dir(folder.path("folder.png")).unwrap();
    std::fs::write(folder.path("old.txt"), "kept").unwrap();
    // This run would not end.
    let run =
        "a.toml --ticks 9000000000000 --no-sleep --backend cpu --out old.txt --out new.gif --out";
    folder.refuses(&format!("{run} missing/a.grain"), &["missing/a.grain", "in its folder"]);
    folder.refuses(&format!("{run} folder.png"), &["folder.png", "cannot be written"]);
    folder.refuses(&format!("{run} absent.png/"), &["absent.png/", "cannot be written"]);
    folder.refuses(&format!("{run} a.jpg"), &["a.jpg", ".png"]);
    std::fs::write(folder.path("a.toml"), "width = 600\nheight = 1").unwrap();
    folder.refuses(&format!("{run} a.png --flat --scale 64"), &["a.png", "38400×64", "32768"]);
    assert_eq!(folder.read("old.txt"), b"kept");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3);
}

fn a_run_that_could_not_be_saved_is_refused_before_it_begins() {
    let named = |bytes| format!("map = 's'\nmaterials.{}.color = '#000000'", "x".repeat(bytes));
    let (folder, endless) = (Folder::with_scene(&named(1025)), "--no-sleep --backend cpu --ticks");
    folder.refuses(&format!("a.toml {endless} 9000000000000 --out a.grain"), &["a.grain", "1024"]);
    folder.report("a.toml --ticks 1 --backend cpu --out a.txt");

    // The longest names that there can be, of a material and of a file.
    let (folder, name) = (Folder::with_scene(&named(1024)), "x".repeat(249) + ".grain");
    folder.report(&format!("a.toml --ticks 1 --backend cpu --out {name}"));
    folder
        .refuses(&format!("a.toml {endless} 9000000000000 --out x{name}"), &["cannot be written"]);
    let too_late = format!("{name} {endless} {} --out a.grain", i64::MAX);
    folder.refuses(&too_late, &["a.grain", &format!("at most {}", i64::MAX - 1)]);
}

/// Its frames are drawn only where the world has changed.
fn a_large_gif_follows_what_changes(_: &Gpu) {
    let text =
        "width = 700\nheight = 600\n[[paint]]\nmaterial = 'sand'\nrect = [620, 40, 30, 50]\n";
    let folder = Folder::with_scene(text);
    let run = "a.toml --ticks 90 --backend gpu";
    let flagged = folder.report(run)["visual_dirty_chunks"].clone();
    for (flags, most) in [("--flat", 0), ("--scale 2", 16)] {
        let report = folder.report(&format!("{run} {flags} --every 30 --out a.gif --out a.png"));
        assert_eq!(report["visual_dirty_chunks"], flagged);
        let (last, still) =
            (played(&folder.read("a.gif")).pop().unwrap(), png(folder.read("a.png")).1);
        let errors =
            last.as_flattened().iter().zip(still.as_flattened()).map(|(a, b)| a.abs_diff(*b));
        assert!(errors.max().unwrap() <= most, "{flags}");
    }
}

fn shaded_pictures_are_the_same_from_either_backend(_: &Gpu) {
    let folder = Folder::with_scene(&everything());
    folder.report("a.toml --ticks 40 --scale 2 --backend gpu --out gpu.png");
    folder.report("a.toml --ticks 40 --scale 2 --backend cpu --out cpu.png --out a.gif --every 8");
    let (size, still) = png(folder.read("cpu.png"));
    assert!(png(folder.read("gpu.png")).1 == still);
    assert_eq!(size, (140, 80));
    assert!(still.iter().collect::<std::collections::HashSet<_>>().len() > 50, "it is not shaded");
    let last = played(&folder.read("a.gif")).pop().unwrap();
    let errors = last.as_flattened().iter().zip(still.as_flattened()).map(|(a, b)| a.abs_diff(*b));
    assert!(errors.max().unwrap() <= 16);
}
