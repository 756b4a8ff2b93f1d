//! `grainfall run`: its flags, its report and its faults.

use super::{assert_mentions, damage, everything, scene};
use crate::harness::{Backend, Suite};
use grainfall::{Gpu, World, files};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::{Command, Output};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: the_report_describes_the_end, until_settled_waits_for_paints_and_keeps_within_ticks);
    cases!(suite.gpu: a_replay_continues_on_the_other_backend, a_world_too_large_for_the_device);
    cases!(suite.gpu: the_parity_check_gives_three_equal_hashes, the_default_is_the_cpu_on_a_software_adapter);
    cases!(suite.plain:
        without_an_adapter_only_the_default_falls_back,
        bad_input_exits_with_a_message,
        a_doubtful_scene_runs_with_a_warning,
        a_save_from_other_rules_plays_with_a_notice,
    );
    #[cfg(unix)]
    cases!(suite.both: ctrl_c_writes_the_outputs_for_the_tick_reached);
}

/// A scratch folder to run the command in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// One that holds `a.toml`.
    pub fn with_scene(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::write(folder.path("a.toml"), text).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grainfall"));
        command.current_dir(&self.0).arg("run").args(arguments.split(' '));
        command
    }

    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        report(&self.command(arguments).arg("--json").output().unwrap())
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        assert_refused(&self.command(arguments).output().unwrap(), words);
    }
}

#[track_caller]
fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", stderr(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
pub fn assert_refused(output: &Output, words: &[&str]) {
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    assert_mentions(stderr(output), words);
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

fn name(backend: &Backend) -> &'static str {
    match backend {
        Backend::Cpu => "cpu",
        Backend::Gpu(_) => "gpu",
    }
}

fn hash_after(text: &str, ticks: u64) -> String {
    let mut world = World::on_cpu(scene(text)).unwrap();
    world.step(None, ticks).unwrap();
    world.bitmap().unwrap().hash().to_string()
}

fn the_report_describes_the_end(backend: &Backend) {
    let text = "chunk_size = 2\nmap = '''\ns...##\n......\n......\n#.#w##\n'''\n\
        materials.water.mass_tracked = true\npaint = [\n\
        { material = 'water', rect = [3, 3, 1, 1], mass = 0.5 },\n\
        { material = 'stone', rect = [0, 2, 3, 2] },\n\
        { material = 'air', rect = [5, 0, 1, 1], at = 2 }]";
    let arguments = format!("a.toml --ticks 20 --backend {}", name(backend));
    let mut report = Folder::with_scene(text).report(&arguments);
    assert!(report["step_seconds"].take().as_f64().unwrap() > 0.0);
    assert_eq!(report["adapter"].take().is_string(), name(backend) == "gpu");
    let expected = json!({
        "tick": 20, "settled": true, "awake_tiles": 0, "hash": hash_after(text, 20), "flying": 0, "lost": {},
        "bodies": [], "temperature": {},
        "cells": { "stone": 9, "sand": 1, "water": 1 },
        "mass": { "stone": 9.0, "sand": 1.0, "water": 0.5 },
        "dirty_chunks": [[2, 0]], "visual_dirty_chunks": [[0, 0], [2, 0]],
        "backend": name(backend), "adapter": null, "step_seconds": null,
    });
    assert_eq!(report, expected);
}

fn a_replay_continues_on_the_other_backend(_: &Gpu) {
    let folder = Folder::with_scene(&everything());
    folder.report("a.toml --ticks 17 --backend cpu --out a.grain");
    assert_eq!(
        folder.report("a.grain --ticks 20 --backend gpu --no-sleep --out a.grain")["backend"],
        "gpu"
    );
    let end = folder.report("a.grain --ticks 63 --backend cpu");
    assert_eq!((&end["tick"], &end["hash"]), (&json!(100), &json!(hash_after(&everything(), 100))));
}

fn the_default_is_the_cpu_on_a_software_adapter(gpu: &Gpu) {
    let (folder, software) = (Folder::with_scene("map = 's.#'"), Gpu::is_software(&gpu.device));
    let output = folder.command("a.toml --ticks 1 --json --out a.png").output().unwrap();
    assert_eq!(report(&output)["backend"], if software { "cpu" } else { "gpu" });
    assert_eq!(stderr(&output).contains("notice: running on the CPU"), software);
    // The adapter still shades the picture.
    folder.report("a.toml --ticks 1 --backend gpu --out b.png");
    assert_eq!(folder.read("a.png"), folder.read("b.png"));
}

fn a_world_too_large_for_the_device(gpu: &Gpu) {
    let descriptor = grainfall::wgpu::DeviceDescriptor::default();
    let (modest, _) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    let folder = Folder::with_scene("width = 16384\nheight = 16384");
    let error = files::Loader::new().for_device(&modest).load(folder.path("a.toml")).unwrap_err();
    assert!(!error.to_string().contains("request"), "the command's user cannot: {error}");
    assert_mentions(error, &["a.toml:1:9", "16384×16384", "134217728", "CPU"]);
}

fn until_settled_waits_for_paints_and_keeps_within_ticks(backend: &Backend) {
    let run = |text, ticks: u64| {
        let arguments =
            format!("a.toml --backend {} --until-settled --ticks {ticks}", name(backend));
        let report = Folder::with_scene(text).report(&arguments);
        (report["tick"].as_u64().unwrap(), report["settled"].as_bool().unwrap())
    };
    let drop = "base = 'classic'\nheight = 30\nmap = 's'";
    assert_eq!((run(drop, 0), run(drop, 7)), ((0, false), (7, false)));
    assert!(matches!(run(drop, 1_000_000), (29..40, true)));
    let late = "map = '.'\npaint = [{ material = 'sand', circle = [0, 0, 1], at = 5_000_000_000 }]";
    assert_eq!(run(late, 500_000), (500_000, false));
    assert!(matches!(run(late, 9_000_000_000), (5_000_000_001..5_000_000_100, true)));
}

fn without_an_adapter_only_the_default_falls_back() {
    let folder = Folder::with_scene("map = 's.#'");
    let no_driver = [("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", "/nonexistent")];
    let run = |arguments| {
        folder.command(arguments).env_remove("VK_DRIVER_FILES").envs(no_driver).output().unwrap()
    };
    let notices = |output: &Output| -> Vec<String> {
        stderr(output).lines().filter(|line| line.starts_with("notice")).map(Into::into).collect()
    };
    let output = run("a.toml --ticks 1 --json --out a.png");
    assert_eq!(report(&output)["backend"], "cpu");
    assert_eq!(notices(&output).len(), 1);
    assert_mentions(&notices(&output)[0], &["CPU", "flat"]);
    assert_eq!(super::rows(&files::load(folder.path("a.png")).unwrap().bitmap), ["s.#"]);
    assert_mentions(stderr(&run("a.toml --ticks 1 --backend cpu --out a.png")), &["flat"]);
    assert_eq!(stderr(&run("a.toml --ticks 1 --backend cpu --flat --out a.png")), "");
    assert_refused(&run("a.toml --ticks 1 --backend gpu"), &["adapter", "--backend cpu"]);
}

fn bad_input_exits_with_a_message() {
    let folder = Folder::with_scene("map = '.'\n\n[materials.oil]\nrank = 99.0");
    folder.refuses("a.toml --ticks 1", &["a.toml:4:8", "rank is 99.0", "25.5"]);
    folder.refuses("b.toml --ticks 1", &["b.toml"]);
    folder.refuses("a.toml", &["--ticks"]);
    folder.refuses("a.toml --ticks -5", &["--ticks", "-5"]);
    folder.refuses("a.toml --ticks 1 --backend tpu", &["tpu"]);
    folder
        .refuses("a.toml --ticks 1 --until-settled --no-sleep", &["--until-settled", "--no-sleep"]);
    folder.refuses("a.toml --ticks 1 --nearest", &["image_nearest"]);
    folder.refuses("a.png --ticks 1 --mask rock", &["rock", "stone"]);
}

fn a_doubtful_scene_runs_with_a_warning() {
    let folder = Folder::with_scene("map = '.'\nmaterials.Water.color = '#0000ff'");
    let output = folder.command("a.toml --ticks 1 --backend cpu --json").output().unwrap();
    assert_eq!(report(&output)["tick"], 1);
    assert_mentions(stderr(&output), &["warning: a.toml:2:", "\"water\"?"]);
}

fn a_save_from_other_rules_plays_with_a_notice() {
    let folder = Folder::with_scene("");
    let save = damage::with_number(&files::encode(&scene(&everything())), "rules_version", 0);
    std::fs::write(folder.path("old.grain"), save).unwrap();
    let output = folder.command("old.grain --ticks 9 --backend cpu --json").output().unwrap();
    assert_eq!(report(&output)["hash"], hash_after(&everything(), 9));
    assert_mentions(stderr(&output), &["old.grain", "may differ"]);
}

#[cfg(unix)]
fn ctrl_c_writes_the_outputs_for_the_tick_reached(backend: &Backend) {
    use std::io::BufRead;
    use std::process::Stdio;
    let text = "width = 40\nheight = 40\npaint = [\n\
        { material = 'sand', rect = [0, 0, 40, 1], fill = 0.2, at = 0, until = 9_000_000_000 },\n\
        { material = 'air', rect = [0, 39, 40, 1], at = 0, until = 9_000_000_000 }]";
    // The notice about its rules shows when the command is ready for a signal.
    let folder = Folder::with_scene("");
    let save = damage::with_number(&files::encode(&scene(text)), "rules_version", 0);
    std::fs::write(folder.path("a.grain"), save).unwrap();
    let mut command = folder.command("a.grain --ticks 9000000000 --json --out b.grain --out b.txt");
    command.args(["--backend", name(backend)]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines =
        std::io::BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("may differ")));
    std::thread::sleep(std::time::Duration::from_millis(700));
    let sent = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(sent.unwrap().success());

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let saved = files::load(folder.path("b.grain")).unwrap().bitmap;
    assert!(lines.any(|line| line == format!("interrupted at tick {}", saved.tick())));
    assert_eq!(report["tick"], saved.tick());
    assert_eq!(saved.hash().to_string(), hash_after(text, saved.tick()));
    assert_eq!(folder.read("b.txt"), (super::rows(&saved).join("\n") + "\n").as_bytes());
}

fn the_parity_check_gives_three_equal_hashes(_: &Gpu) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grainfall"));
    let output = command.args(["bench", "--parity"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let ends = Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once(": hash ")?.1)));
    assert!(output.status.success() && ends.len() == 3, "{text}");
    assert!(ends.iter().all(|end| *end == ends[0]), "{text}");
    assert_refused(&command.arg("--json").output().unwrap(), &["--parity", "--json"]);
}
