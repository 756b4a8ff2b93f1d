//! Changes of materials in the viewer: from the palette, from the panel, and back into the scene.

use super::revision::Revision;
use super::sandbox::Job;
use super::source::{SCENES, Source};
use super::viewer::{Errand, Viewer};
use super::{editor, palette};
use crate::host;
use crate::words::brief;
use anyhow::{Result, ensure};
use grainfall::{Materials, Snapshot};

#[derive(Default)]
pub struct Workshop {
    pub is_open: bool,
    /// What the scene's file lacks.
    pub revision: Revision,
    /// Whether the world has been given the rest of the palette.
    pub has_palette: bool,
    /// A material of the palette that has been chosen, and that the world is about to be given.
    pub wanted: Option<String>,
}

impl Viewer {
    pub fn choose(&mut self, name: &str) {
        match self.sandbox.materials().id(name) {
            Some(id) => self.brush.material = id,
            None => {
                self.workshop.wanted = Some(name.into());
                self.notify("Adding the whole palette…".into());
            }
        }
    }

    /// At the start of a frame, so that the notice has been seen.
    pub async fn fetch_wanted(&mut self) {
        let Some(name) = self.workshop.wanted.take() else { return };
        self.notice = None;
        host::begin_compiling();
        if self.change_materials(palette::completed(self.sandbox.materials())).await {
            self.workshop.has_palette = true;
            self.brush.material = self.sandbox.materials().id(&name).unwrap_or(self.brush.material);
        }
    }

    /// Has the running world take a file that has been read again. Returns whether more than its
    /// materials have changed.
    pub async fn adopt(&mut self, start: &Snapshot) -> grainfall::Result<bool> {
        let own = start.bitmap.materials();
        let materials =
            if self.workshop.has_palette { palette::completed(own)? } else { own.clone() };
        self.sandbox.adopt(start.clone(), materials).await
    }

    /// Returns whether they were sound.
    pub async fn change_materials(&mut self, materials: grainfall::Result<Materials>) -> bool {
        let change = async {
            self.sandbox.push(Job::Change(materials?));
            self.sandbox.wait_jobs().await
        };
        let outcome = change.await;
        outcome.map_err(|error| self.error = Some(error.to_string())).is_ok()
    }

    pub fn show_editor(&mut self, context: &egui::Context, stage: egui::Rect) {
        let materials = self.sandbox.materials().clone();
        let Some(material) = materials.get(self.brush.material) else { return };
        let mut is_open = self.workshop.is_open;
        let window = egui::Window::new(brief(&material.name)).id(egui::Id::unique("editor"));
        let window = window.anchor(egui::Align2::RIGHT_TOP, [-12.0, 12.0]).constrain_to(stage);
        window.resizable(false).collapsible(false).open(&mut is_open).show(context, |ui| {
            let button = egui::Button::new("Write to the scene");
            if ui.add_enabled(!self.workshop.revision.is_empty(), button).clicked() {
                self.write_scene();
            }
            let scroll = egui::ScrollArea::vertical().max_height(stage.height() - 120.0);
            if let Some((new, revision)) =
                scroll.show(ui, |ui| editor::show(ui, &materials, material)).inner
            {
                self.errands.push(Errand::Change(new, revision));
            }
        });
        self.workshop.is_open = is_open;
    }

    pub fn write_scene(&mut self) {
        match self.try_write_scene() {
            Ok(done) => {
                note!("{done}");
                self.notify(done);
            }
            Err(error) => self.error = Some(format!("{}: {error:#}", self.source.name())),
        }
    }

    /// A built-in scene goes to a new file.
    fn try_write_scene(&mut self) -> Result<String> {
        let (path, old) = match &self.source {
            Source::BuiltIn(index) => {
                (self.outputs.fresh_name("scene", "toml"), SCENES[*index].1.into())
            }
            Source::File(path) => {
                let is_scene = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
                ensure!(is_scene, "it is not a scene; Save keeps the world with its new materials");
                (path.clone(), host::read_text(path)?)
            }
        };
        let read = |text: &str| host::loader().with_file(&path, text).load(&path);
        let own = read(&old)?.snapshot.bitmap;
        let new = self.workshop.revision.apply(&old, own.materials(), self.sandbox.materials())?;
        let included = read(&new)?.included;
        host::write(&path, new.as_bytes())?;
        let done = format!("Wrote {}", path.display());
        self.announce(Source::File(path), &included, None);
        Ok(done)
    }
}
