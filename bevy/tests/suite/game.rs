//! An app with the plugin and a folder of assets, whose frames a test runs.

use crate::photo::Photo;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_grainfall::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(240);

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// No renderer, so worlds run on the CPU.
    Server,
    /// Bevy's default plugins, with their render thread, but no window.
    Renderer,
}

pub struct Game {
    pub app: App,
    folder: TempDir,
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

pub fn scene(text: &str) -> Snapshot {
    grainfall::files::parse_scene(text, Path::new("test.toml")).unwrap()
}

impl Game {
    pub fn new(host: Host) -> Self {
        Self::with(host, |_| {})
    }

    /// Each frame has one fixed step.
    pub fn with(host: Host, prepare: impl FnOnce(&mut App)) -> Self {
        let (folder, mut app) = (tempfile::tempdir().unwrap(), App::new());
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            ..default()
        };
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        match host {
            Host::Server => app.add_plugins((MinimalPlugins, TransformPlugin, assets)),
            Host::Renderer => app.add_plugins(
                (DefaultPlugins.set(assets).set(no_window))
                    .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
                    .disable::<WinitPlugin>()
                    .disable::<LogPlugin>()
                    .disable::<bevy::app::TerminalCtrlCHandlerPlugin>(),
            ),
        };
        app.add_plugins(GrainfallPlugin::default())
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        prepare(&mut app);
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let mut game = Self { app, folder };
        game.listen::<SandMessage<grainfall::Error>>();
        game.frames(1);
        game
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn load(&self, name: &'static str) -> Handle<SandScene> {
        self.app.world().resource::<AssetServer>().load(name)
    }

    /// A world that would choose its backend gets the GPU, so that a software adapter tests that path too.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let mut entity = self.app.world_mut().spawn(bundle);
        if let Some(mut settings) = entity.get_mut::<SandSettings>()
            && settings.backend == SandBackend::Auto
        {
            settings.backend = SandBackend::Gpu;
        }
        entity.id()
    }

    pub fn root(&mut self, start: Snapshot) -> SandRoot {
        SandRoot(self.app.world_mut().add_asset(SandScene(start)))
    }

    /// Spawns a world, and runs the frame in which it starts.
    pub fn start(&mut self, start: Snapshot, more: impl Bundle) -> Entity {
        let root = self.root(start);
        let world = self.spawn((root, more));
        self.frames(1);
        world
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    pub fn sand(&self, world: Entity) -> &SandWorld {
        self.get(world).unwrap()
    }

    pub fn sand_mut(&mut self, world: Entity) -> Mut<'_, SandWorld> {
        self.app.world_mut().get_mut(world).unwrap()
    }

    pub fn edit(&mut self, world: Entity, edit: Edit) {
        self.sand_mut(world).edit(edit).unwrap();
    }

    pub fn pause(&mut self, world: Entity, paused: bool) {
        self.entity(world).get_mut::<SandSettings>().unwrap().paused = paused;
    }

    pub fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.app.update();
            assert_eq!(self.app.should_exit(), None, "Bevy quit, as it does at a wgpu error");
        }
    }

    /// Runs frames until there is an answer.
    pub fn until<T>(&mut self, what: &str, mut answer: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            self.frames(1);
            if let Some(answer) = answer(self) {
                return answer;
            }
            assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Keeps all messages of a kind from now on.
    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(reader.read().cloned());
        };
        self.app.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
    }

    /// Takes those that have been kept.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Heard<M>>().0)
    }

    pub fn next<M: Message>(&mut self) -> M {
        self.until(std::any::type_name::<M>(), |game| game.heard().pop())
    }

    /// Something for cameras to draw on.
    pub fn screen(&mut self, width: u32, height: u32) -> RenderTarget {
        let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        RenderTarget::Image(self.app.world_mut().add_asset(image).into())
    }

    /// Takes screenshots until one passes, since Bevy loads its shaders over some frames.
    pub fn expect(
        &mut self,
        screen: &RenderTarget,
        name: &str,
        check: impl Fn(&Photo) -> Result<(), String>,
    ) -> Photo {
        let began = Instant::now();
        for attempt in 0.. {
            let (sender, receiver) = channel();
            let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
            self.app.world_mut().spawn(Screenshot(screen.clone())).observe(send);
            let image = self.until("a screenshot", |_| receiver.try_recv().ok());
            let photo = Photo { width: image.width(), rgba: image.data.unwrap() };
            photo.keep(name);
            match check(&photo) {
                Ok(()) => return photo,
                Err(why) => {
                    assert!(attempt < 10 || began.elapsed() < PATIENCE / 8, "{name}: {why}")
                }
            }
        }
        unreachable!()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let errors = self.heard::<SandMessage<grainfall::Error>>();
            assert!(errors.is_empty(), "{errors:?}");
        }
    }
}
