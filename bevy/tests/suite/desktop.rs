//! A private X server with an example in it, to drive with xdotool and to look at.

use crate::game::PATIENCE;
use crate::photo::Photo;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The size of the screen, and of Bevy's default window.
const SCREEN: [u32; 2] = [1280, 720];

/// The first thing that these tests need and the machine lacks.
pub fn missing() -> Option<&'static str> {
    let lacks = |program: &&str| Command::new(program).arg("-help").output().is_err();
    let unbuilt = (!example("paint").exists()).then_some("the examples, which `cargo test` builds");
    ["Xvfb", "xdotool"].into_iter().find(lacks).or(unbuilt)
}

fn example(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples").join(name)
}

/// A process that ends with the test, whether that passes or not.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    example: Process,
    _server: Process,
    display: String,
    window: String,
    /// The example's working directory.
    pub folder: TempDir,
}

impl Desktop {
    pub fn open(name: &str) -> Self {
        let (folder, [width, height]) = (tempfile::tempdir().unwrap(), SCREEN);
        let options = format!(
            "-displayfd 1 -screen 0 {width}x{height}x24 -nocursor -noreset -nolisten tcp -fbdir"
        );
        let mut server = Command::new("Xvfb");
        server.args(options.split(' ')).arg(folder.path());
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        // It prints its display's number once it is ready.
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());

        let mut command = Command::new(example(name));
        command.current_dir(&folder).env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        // wgpu logs an error for a GL driver that it tries and cannot load.
        command.env("RUST_LOG", "warn,wgpu_hal::gles=off");
        command.stderr(std::fs::File::create(folder.path().join("log")).unwrap());
        let example = Process(command.spawn().unwrap());
        let mut desktop = Self { example, _server: server, display, window: String::new(), folder };
        desktop.window = desktop.until("the window", |desktop| {
            let found = desktop.act(&format!("search --onlyvisible --name {name}"));
            found.lines().next().map(String::from)
        });
        desktop.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool, and returns what it prints.
    pub fn act(&self, script: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool
            .args(script.replace("WINDOW", &self.window).split(' '))
            .env("DISPLAY", &self.display);
        String::from_utf8(xdotool.output().unwrap().stdout).unwrap()
    }

    pub fn until<T>(&mut self, what: &str, mut answer: impl FnMut(&Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap();
            assert!(self.example.0.try_wait().unwrap().is_none(), "it quit before {what}:\n{log}");
            assert!(!log.contains("ERROR"), "{log}");
            if let Some(answer) = answer(self) {
                return answer;
            }
            assert!(began.elapsed() < PATIENCE, "waited in vain for {what}:\n{log}");
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    /// Waits for the screen to pass a test, and keeps it under this name.
    pub fn expect(&mut self, name: &str, test: impl Fn(&Photo) -> bool) {
        let began = Instant::now();
        self.until(name, |desktop| {
            let photo = desktop.photo();
            let passes = test(&photo);
            if passes || began.elapsed() > PATIENCE * 9 / 10 {
                photo.keep(name);
            }
            passes.then_some(())
        });
    }

    /// Xvfb keeps the screen in an XWD file, which ends with the pixels.
    fn photo(&self) -> Photo {
        let mut file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let mut rgba = file.split_off(file.len() - (4 * SCREEN[0] * SCREEN[1]) as usize);
        for pixel in rgba.as_chunks_mut().0 {
            let [blue, green, red, _] = *pixel;
            *pixel = [red, green, blue, 255];
        }
        Photo { width: SCREEN[0], rgba }
    }
}
