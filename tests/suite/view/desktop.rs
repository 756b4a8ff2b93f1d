//! A private X server with the viewer in it, to drive with xdotool and to look at.

use super::image::Image;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// The first program that these tests need and the machine lacks.
pub fn missing() -> Option<&'static str> {
    let lacks = |program: &&str| Command::new(program).arg("-help").output().is_err();
    ["Xvfb", "xdotool"].into_iter().find(lacks)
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
    viewer: Option<Process>,
    _server: Process,
    display: String,
    window: String,
    /// The viewer's working directory.
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(
            "-displayfd 1 -screen 0 1400x800x24 -nocursor -noreset -nolisten tcp -fbdir".split(' '),
        );
        server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().unwrap());
        // It prints its display's number once it is ready.
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        Self { viewer: None, _server: server, display, window: String::new(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `grainfall` on this display, at one pixel a point.
    pub fn grainfall(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grainfall"));
        command.args(args.split_whitespace()).current_dir(&self.folder);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Opens the viewer on a scene, in the screen's top left corner and with the keyboard.
    pub fn view(&mut self, backend: &str, scene: &str) {
        std::fs::write(self.path("scene.toml"), scene).unwrap();
        let log = std::fs::File::create(self.path("log")).unwrap();
        let mut command = self.grainfall(&format!("view scene.toml --backend {backend}"));
        self.viewer = Some(Process(command.stderr(log).spawn().unwrap()));
        self.window = self.wait_for("the window", |desktop| {
            let found = desktop.xdotool("search --onlyvisible --name scene.toml");
            found.lines().next().map(String::from)
        });
        self.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
    }

    pub fn act(&self, script: &str) {
        self.xdotool(script);
    }

    fn xdotool(&self, script: &str) -> String {
        let script = script.replace("WINDOW", &self.window);
        let mut command = Command::new("xdotool");
        let output = command.args(script.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).into()
    }

    /// What the viewer has printed.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    /// The screen, which Xvfb keeps in a file in the XWD format.
    pub fn look(&self) -> Image {
        let bytes = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes[index * 4..][..4].try_into().unwrap());
        let (header, width, height, big_endian) = (field(0), field(4), field(5), field(7) == 1);
        let data = &bytes[(header + field(19) * 12) as usize..];
        let order = if big_endian { [1, 2, 3] } else { [2, 1, 0] };
        Image { width, height, pixels: data.chunks(4).map(|p| order.map(|i| p[i])).collect() }
    }

    /// Asks until there is an answer.
    pub fn wait_for<T>(&mut self, what: &str, mut ask: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let ended = self.viewer_status();
            if let Some(answer) = ask(self) {
                return answer;
            }
            assert!(ended.is_none(), "the viewer ended before {what}: {}", self.log());
            if start.elapsed() > PATIENCE {
                let kept = std::env::temp_dir().join("grainfall-last-screen.xwd");
                std::fs::copy(self.path("Xvfb_screen0"), &kept).unwrap();
                panic!("gave up waiting for {what}; see {}: {}", kept.display(), self.log());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn wait_to_see(&mut self, what: &str, test: impl Fn(&Image) -> bool) -> Image {
        self.wait_for(what, |desktop| Some(desktop.look()).filter(&test))
    }

    pub fn wait_for_title(&mut self, title: &str) {
        let has_it = |desktop: &mut Self| desktop.xdotool("getwindowname WINDOW").trim() == title;
        self.wait_for(title, |desktop| has_it(desktop).then_some(()));
    }

    /// Waits until the viewer has used no processor time for a second.
    pub fn wait_for_sleep(&mut self) {
        let stat = format!("/proc/{}/stat", self.viewer.as_ref().unwrap().0.id());
        let mut last = (String::new(), Instant::now());
        self.wait_for("the viewer to sleep", |_| {
            let text = std::fs::read_to_string(&stat).unwrap();
            let used = text.split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ");
            if used != last.0 {
                last = (used, Instant::now());
            }
            (last.1.elapsed() > Duration::from_secs(1)).then_some(())
        });
    }

    pub fn viewer_status(&mut self) -> Option<ExitStatus> {
        self.viewer.as_mut()?.0.try_wait().unwrap()
    }
}
