//! The checks. A failure is a panic.

use grainfall::render::Photographer;
use grainfall::{
    Bitmap, Edit, Error, Gpu, Grid, Kind, Material, MaterialId, Materials, Rect, Result, Snapshot,
    World, files,
};
use web_sys::console;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| console::error_1(&panic.to_string().into())));
    wasm_bindgen_futures::spawn_local(async {
        let gpu = Gpu::open().await.unwrap();
        files_come_from_memory();
        blocking_is_refused_and_does_no_harm(&gpu).await.unwrap();
        a_change_that_rebuilds_is_tried_again(&gpu).await.unwrap();
        an_unsubmitted_step_ends_a_wait(&gpu).await.unwrap();
        a_lost_device_ends_a_wait(&gpu).await.unwrap();
        console::log_1(&"passed".into());
    });
}

fn level() -> Result<Bitmap> {
    let mut level = Bitmap::new(Grid::new(64, 48)?, Materials::classic());
    level.apply(&Edit::paint(Rect::new(8, 0, 16, 8), MaterialId::SAND))?;
    Ok(level)
}

async fn snapshot(world: &mut World) -> Result<Snapshot> {
    world.request_snapshot()?;
    world.wait_async().await?;
    Ok(world.take_snapshot().unwrap())
}

fn files_come_from_memory() {
    let scene = "image = 'level.png'\nimage_mask = 'stone'";
    let loader = files::Loader::new().with_file("level.toml", scene);
    assert!(loader.load("level.toml").is_err());
    let loader =
        loader.with_file("level.png", include_bytes!("../../tests/fixtures/level-rgba.png"));
    let level = loader.load("level.toml").unwrap().snapshot;
    assert_eq!(level.bitmap.material((2, 1)), MaterialId::STONE);
    let saved = files::decode(&files::encode(&level), "slot".as_ref()).unwrap();
    assert_eq!(saved.snapshot.bitmap.hash(), level.bitmap.hash());
    assert!(files::save(&level, "slot.grain").is_err() && files::load("slot.grain").is_err());
    assert!(Grid::new(16_384, 16_384).is_err(), "it would not fit in memory");
}

async fn blocking_is_refused_and_does_no_harm(gpu: &Gpu) -> Result<()> {
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level()?)?;
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world)?;
    world.step(None, 5)?;
    for refusal in [
        world.wait().err(),
        world.wait_snapshot().err(),
        world.wait_profile(1).err(),
        photographer.wait_picture(&world, 1).err(),
    ] {
        assert!(matches!(refusal, Some(Error::Unsupported(_))), "{refusal:?}");
    }

    // None of that is a problem on the CPU.
    let mut twin = World::on_cpu(level()?)?;
    twin.show_on(&gpu.device, &gpu.queue)?;
    assert!(!twin.wait_profile(5)?.is_empty());
    assert_eq!(snapshot(&mut world).await?.bitmap.hash(), twin.wait_snapshot()?.bitmap.hash());
    let picture = photographer.picture(&world.view()?, 1).await?;
    assert_eq!(picture, photographer.picture(&twin.view()?, 1).await?);
    let red = |x: usize, y: usize| picture.rgba[4 * (64 * y + x)];
    assert!(red(16, 9) > 120 && red(50, 9) < 80, "sand, and air");
    Ok(())
}

async fn a_change_that_rebuilds_is_tried_again(gpu: &Gpu) -> Result<()> {
    let with_grit = |kind| {
        let materials =
            Materials::classic().to_builder().material(Material::new("grit", kind, [9; 3]));
        materials.build().map(Edit::change_materials)
    };
    let paint = Edit::paint(Rect::new(40, 0, 4, 4), MaterialId::SAND);
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level()?)?;
    let mut twin = World::on_cpu(level()?)?;
    for edit in [with_grit(Kind::Sand)?, with_grit(Kind::Static)?] {
        // The cells that come back for the first two tries are out of date by then.
        assert_eq!(world.edit(edit.clone()), Err(Error::Behind));
        world.step(None, 3)?;
        world.wait_async().await?;
        assert_eq!(world.edit(edit.clone()), Err(Error::Behind));
        world.wait_async().await?;
        world.edit(paint.clone())?;
        assert_eq!(world.edit(edit.clone()), Err(Error::Behind));
        world.wait_async().await?;
        assert!(world.take_snapshot().is_none(), "none was requested");
        world.edit(edit.clone())?;

        twin.step(None, 3)?;
        twin.edit(paint.clone())?;
        twin.edit(edit)?;
    }
    for world in [&mut world, &mut twin] {
        // A world's first colour needs no second try.
        world.edit(Edit::stain(Rect::new(0, 0, 64, 48), [1, 2, 3]))?;
        world.step(None, 10)?;
    }
    assert!(world.materials().id("grit").is_some());
    assert!(files::encode(&snapshot(&mut world).await?) == files::encode(&twin.wait_snapshot()?));
    Ok(())
}

async fn an_unsubmitted_step_ends_a_wait(gpu: &Gpu) -> Result<()> {
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level()?)?;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    world.step(&mut encoder, 1)?;
    assert_eq!(world.wait_async().await, Err(Error::StepNotSubmitted));
    drop(encoder);
    world.wait_async().await?;
    assert_eq!(world.tick(), 0);
    Ok(())
}

async fn a_lost_device_ends_a_wait(gpu: &Gpu) -> Result<()> {
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level()?)?;
    world.step(None, 1)?;
    gpu.device.destroy();
    let outcome = world.wait_async().await;
    assert!(matches!(outcome, Err(Error::DeviceLost(_))), "{outcome:?}");
    Ok(())
}
