//! The command keeps its files when the streams, the disk or the memory around it give out.

use super::command::{Folder, assert_refused, stderr};
use super::{assert_mentions, fixture, rows};
use crate::harness::Suite;
use grainfall::files;
use std::process::{Command, Output, Stdio};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_closed_or_full_stream_costs_no_file,
        ctrl_c_saves_when_the_reader_has_gone,
        a_write_that_fails_leaves_the_old_file,
        a_killed_write_leaves_no_file,
        a_write_deletes_the_drafts_that_were_left_behind,
        a_link_to_a_new_file_is_written_through,
        a_report_of_many_chunks_needs_little_memory,
    );
}

const NOISE: &str = "width = 512\nheight = 512\n\
    paint = [{ material = 'stone', rect = [0, 0, 512, 512], fill = 0.5 }]";

fn closed() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn full() -> Stdio {
    std::fs::File::options().write(true).open("/dev/full").unwrap().into()
}

/// Runs the command in a shell that has run `limits` first.
fn limited(folder: &Folder, limits: &str, arguments: &str) -> Output {
    let script = format!("{limits}; exec \"$0\" run {arguments} --backend cpu");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_grainfall")]).current_dir(folder.path(""));
    shell.env("RAYON_NUM_THREADS", "2").output().unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn a_closed_or_full_stream_costs_no_file() {
    // A reader may leave early, but a report that found no room is an output that is missing.
    for (stream, status) in [(closed as fn() -> Stdio, 0), (full, 1)] {
        let folder = Folder::with_scene("");
        // Its old rules earn a notice.
        std::fs::copy(fixture("version-1.grain"), folder.path("a.grain")).unwrap();
        let ends = |command: &mut Command| {
            command.stdout(stream()).stderr(stream()).status().unwrap().code().unwrap()
        };
        let mut run = folder.command("a.grain --ticks 2 --backend cpu --out b.grain");
        assert_eq!(ends(&mut run), status);
        assert_eq!(files::load(folder.path("b.grain")).unwrap().bitmap.tick(), 25);
        assert_eq!(ends(run.arg("--json")), status);
        assert_eq!(ends(&mut folder.command("absent.toml --ticks 1")), 1);
        let mut bench = Command::new(env!("CARGO_BIN_EXE_grainfall"));
        bench.args("bench --workload settled --size 64 --repeats 1 --backend cpu".split(' '));
        assert_eq!(ends(&mut bench), status);
    }
}

fn ctrl_c_saves_when_the_reader_has_gone() {
    use std::io::Read;
    // The warning shows when the command is ready for a signal.
    let folder = Folder::with_scene("map = 's'\nmaterials.Sand.color = '#000000'");
    let mut command = folder.command("a.toml --ticks 9000000000000 --no-sleep --out a.grain");
    command.args(["--backend", "cpu"]).stdout(closed()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stderr.take().unwrap().read_exact(&mut [0]).unwrap();
    let sent = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(sent.unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(rows(&files::load(folder.path("a.grain")).unwrap().bitmap), ["s"]);
}

fn a_write_that_fails_leaves_the_old_file() {
    let (folder, outputs) = (Folder::with_scene(NOISE), ["b.gif", "b.grain", "b.png", "b.txt"]);
    outputs.iter().for_each(|name| std::fs::write(folder.path(name), "kept").unwrap());
    let arguments = format!("a.toml --ticks 0 --flat --out {}", outputs.join(" --out "));
    let output = limited(&folder, "trap '' XFSZ; ulimit -f 8", &arguments);
    assert_eq!(output.status.code(), Some(1));
    for name in outputs {
        assert_mentions(stderr(&output), &[&format!("error: {name}: cannot be written")]);
        assert_eq!(folder.read(name), b"kept");
    }
    assert_eq!(names(&folder)[1..], outputs);
}

fn a_killed_write_leaves_no_file() {
    let folder = Folder::with_scene(NOISE);
    let output = limited(&folder, "ulimit -c 0; ulimit -f 8", "a.toml --ticks 0 --out b.grain");
    assert_eq!(output.status.code(), None);
    assert_eq!(names(&folder), ["a.toml"]);
}

fn a_write_deletes_the_drafts_that_were_left_behind() {
    let folder = Folder::with_scene("");
    let others = ["b.txt.Active.partial", "b.txt.my.partial", "c.txt.Ab12Cd.partial"];
    for name in others.iter().chain(&["b.txt.Ab12Cd.partial"]) {
        std::fs::write(folder.path(name), "").unwrap();
    }
    let active = std::fs::File::open(folder.path(others[0])).unwrap();
    active.lock().unwrap();
    files::replace(folder.path("b.txt"), |_| Ok(())).unwrap();
    assert_eq!(names(&folder)[2..], others);
}

fn a_link_to_a_new_file_is_written_through() {
    let folder = Folder::with_scene("map = 's'");
    for (link, target) in [("link.txt", "real.txt"), ("loop.txt", "loop.txt")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.report("a.toml --ticks 0 --backend cpu --out link.txt");
    assert_eq!(folder.read("real.txt"), b"s\n");
    let output = folder.command("a.toml --ticks 0 --out loop.txt").output().unwrap();
    assert_refused(&output, &["loop.txt", "cannot be written"]);
}

fn a_report_of_many_chunks_needs_little_memory() {
    let folder = Folder::with_scene(
        "width = 1024\nheight = 1024\nchunk_size = 1\n\
         paint = [{ material = 'stone', rect = [0, 0, 1024, 1024], at = 0 }]",
    );
    let output = limited(&folder, "ulimit -d 100000", "a.toml --ticks 1 --json");
    assert!(output.status.success(), "{}", stderr(&output));
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(report.matches("],[").count(), 2 * (1024 * 1024 - 1));
}
