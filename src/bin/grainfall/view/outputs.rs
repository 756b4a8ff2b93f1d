//! Writes screenshots, saves and replays in the background, under names that are not taken.

use super::message::{Message, Post};
use crate::host;
use crate::picture::encode_png;
use anyhow::Result;
use grainfall::Snapshot;
use std::path::{Path, PathBuf};

pub struct Screenshot {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
}

impl Screenshot {
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        encode_png(&mut bytes, self.width, self.height, &self.rgb)?;
        host::write(path, &bytes)
    }
}

pub struct Outputs {
    post: Post,
    /// The number in the last name handed out. Its file may not exist yet.
    number: u32,
    writers: host::Workers,
}

impl Outputs {
    pub fn new(post: Post) -> Self {
        Self { post, number: 0, writers: Default::default() }
    }

    pub fn screenshot(&mut self, shot: Screenshot) {
        let path = self.fresh_name("screenshot", "png");
        self.write(format!("Saved {}", path.display()), move || shot.write(&path));
    }

    /// Returns the save's name.
    pub fn save(&mut self, snapshot: Snapshot) -> PathBuf {
        let path = self.fresh_name("save", "grain");
        self.write_snapshot(format!("Saved {}", path.display()), &path, snapshot);
        path
    }

    /// Writes a recording that starts from `start` and should lead to `end`, and returns its name.
    pub fn replay(&mut self, start: Snapshot, end: &Snapshot) -> PathBuf {
        let path = self.fresh_name("replay", "grain");
        let (ticks, hash) = (end.bitmap.tick() - start.bitmap.tick(), end.bitmap.hash());
        let name = path.display();
        let done =
            format!("Recorded: `grainfall run {name} --ticks {ticks}` ends with hash {hash}");
        self.write_snapshot(done, &path, start);
        path
    }

    /// Waits for the files that are still being written.
    pub fn wait(self) {
        self.writers.wait();
    }

    pub fn fresh_name(&mut self, kind: &str, extension: &str) -> PathBuf {
        loop {
            self.number += 1;
            let path = PathBuf::from(format!("grainfall-{kind}-{}.{extension}", self.number));
            if !host::exists(&path) {
                return path;
            }
        }
    }

    fn write_snapshot(&mut self, done: String, path: &Path, snapshot: Snapshot) {
        let path = path.to_owned();
        self.write(done, move || host::save(&snapshot, &path));
    }

    fn write(&mut self, done: String, job: impl FnOnce() -> Result<()> + Send + 'static) {
        let post = self.post.clone();
        self.writers.start(move || {
            let outcome = job().map(|()| done);
            // The terminal keeps what the window shows only briefly, or not at all once closed.
            match &outcome {
                Ok(done) => note!("{done}"),
                Err(error) => note!("error: {error:#}"),
            }
            post.send_event(Message::Written(outcome)).ok();
        });
    }
}
