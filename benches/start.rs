//! Times a start: from an open device to the first drawn frame of a world in which everything happens,
//! and then the same for a second world of another size.
//!
//! ```sh
//! MESA_SHADER_CACHE_DISABLE=true __GL_SHADER_DISK_CACHE=0 cargo bench --bench start
//! ```

use grainfall::render::Photographer;
use grainfall::{
    Bitmap, Edit, Gpu, Grid, Kind, Material, MaterialId, Materials, Reaction, Rect, Result, World,
};
use std::time::Instant;

/// The standard ones, and then each kind in turn with its options mixed.
fn materials(count: u8) -> Result<Materials> {
    let kinds =
        [Kind::Static, Kind::Sand, Kind::Water, Kind::Static, Kind::Oil, Kind::Gas, Kind::Sand];
    let material = |i: u8| {
        let mut m = Material::new(format!("m{i}"), kinds[usize::from(i) * 5 / 3 % 7], [i; 3]);
        m.flammable = i.is_multiple_of(5);
        if m.kind.is_fluid() {
            (m.mass_tracked, m.displaces) = (!i.is_multiple_of(3), i < 14);
            m.rank = (m.kind != Kind::Gas).then(|| 2.0 + f32::from(i % 11) / 5.0);
        }
        m
    };
    let reaction =
        |i: u8| Reaction::new([&*format!("m{i}"), "water"], ["sand", "gas"]).with_chance(0.1);
    let builder = (8..count)
        .map(material)
        .fold(Materials::classic().to_builder(), |all, one| all.material(one));
    (8..count).step_by(6).map(reaction).fold(builder, |all, one| all.reaction(one)).build()
}

fn level(side: u32, materials: &Materials) -> Result<Bitmap> {
    let mut level = Bitmap::new(Grid::new(side, side)?, materials.clone());
    for (x, (id, _)) in (0..).zip(materials.iter()) {
        level.apply(&Edit::paint(Rect::new(x, 0, 1, 40), id))?;
    }
    Ok(level)
}

fn wait_frame(world: &mut World, photographer: &mut Photographer) -> Result<()> {
    world.edit(Edit::paint(Rect::new(9, 50, 9, 9), MaterialId::FIRE))?;
    world.step(None, 2)?;
    world.wait()?;
    photographer.wait_picture(world, 1).map(drop)
}

fn main() -> Result<()> {
    println!("materials  first world, s  its first frame, s  second world and frame, s");
    for count in [36, 255] {
        let (gpu, materials) = (Gpu::wait_open()?, materials(count)?);
        let began = Instant::now();
        let options = || grainfall::WorldOptions::default().with_flight(false);
        let mut world =
            World::on_gpu_with(&gpu.device, &gpu.queue, level(256, &materials)?, options())?;
        let made = began.elapsed();
        let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world)?;
        wait_frame(&mut world, &mut photographer)?;
        let drawn = began.elapsed();
        if let Some(shaders) = world.shaders() {
            let mut next = World::on_shaders(&shaders, level(300, &materials)?, options())?;
            wait_frame(&mut next, &mut photographer)?;
        }
        let [made, drawn, again] =
            [made, drawn - made, began.elapsed() - drawn].map(|time| time.as_secs_f64());
        println!("{count:>9}  {made:>14.2}  {drawn:>18.2}  {again:>25.2}");
    }
    Ok(())
}
