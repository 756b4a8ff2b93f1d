//! The materials, and the generator. Every cell follows from its place and the seed alone, so regions fit
//! together in whatever order they are made.

use grainfall::bodies::BodyId;
use grainfall::endless::{BoxError, Noise};
use grainfall::{
    Bitmap, CellPos, Edit, Kind, Look, Material, MaterialId as Id, Materials, Reaction, Result,
    Stamp,
};

// Ids follow the standard ones, in the order in which `materials` adds them.
const SOIL: Id = Id::new(8);
const GRASS: Id = Id::new(9);
const LAVA: Id = Id::new(10);
const CRYSTAL: Id = Id::new(11);

/// The ground is cut into plots of this size, and most have a cavern with a lake.
const PLOT: [i32; 2] = [320, 192];

pub fn materials() -> Result<Materials> {
    let solid = |name, color| Material::new(name, Kind::Static, color);
    Materials::builder()
        .material(solid("soil", [0x7c, 0x50, 0x38]))
        .material(solid("grass", [0x66, 0xa8, 0x3c]))
        .material(Material::new("lava", Kind::Water, [0xff, 0x60, 0x18]))
        .material(solid("crystal", [0x50, 0xd0, 0xc0]))
        .material(solid("steel", [0xf0, 0xc0, 0x40]))
        .material(Material::new("steam", Kind::Gas, [0xd8, 0xe0, 0xe8]))
        .change("soil", |soil| soil.look = Some(Look::Soil))
        .change("stone", |stone| stone.color = [0x84, 0x7c, 0x88])
        .change("lava", |lava| (lava.glows, lava.viscosity) = (true, Some(0.6)))
        .change("crystal", |crystal| crystal.glows = true)
        .change("steel", |steel| (steel.hardness, steel.look) = (255, Some(Look::Metal)))
        .change("steam", |steam| (steam.lifetime, steam.decay_chance) = (Some(90), Some(0.03)))
        .reaction(Reaction::new(["water", "lava"], ["steam", "stone"]))
        .build()
}

pub fn generate(region: &mut Bitmap) -> Result<(), BoxError> {
    let (here, land) = (region.grid().bounds(), Land(Noise::new(region.seed())));
    let corner = CellPos::new(here.x, here.y);
    let cells = Stamp::from_fn(here.width, here.height, |at| {
        land.material(CellPos::new(here.x + at.x, here.y + at.y))
    })?;
    region.apply(&Edit::stamp(corner, cells))?;
    // A body may reach beyond its region. Just one region must add it.
    let lake =
        land.lake(corner).filter(|lake| lake.liquid == Id::WATER && here.contains(lake.middle));
    if let Some(Lake { middle, .. }) = lake {
        let (raft, above) =
            (Stamp::from_fn(22, 7, |_| Id::WOOD)?, CellPos::new(middle.x, middle.y - 7));
        region.apply(&Edit::add_body(BodyId::new(0), raft, above))?;
    }
    Ok(())
}

struct Lake {
    /// Of its cavern, and of its surface.
    middle: CellPos,
    liquid: Id,
}

struct Land(Noise);

impl Land {
    fn material(&self, at: CellPos) -> Id {
        // An `f64` is exact anywhere on the plane.
        let [x, y] = [at.x, at.y].map(f64::from);
        let depth =
            y - 40.0 * self.0.smooth(x / 170.0, 0.0, 1) - 6.0 * self.0.smooth(x / 31.0, 0.0, 2);
        if depth < 0.0 {
            return Id::AIR;
        }
        let rough = self.0.smooth(x / 19.0, y / 15.0, 3);
        if let Some(Lake { middle, liquid }) = self.lake(at) {
            let [across, down] = [at.x - middle.x, at.y - middle.y].map(f64::from);
            match ((across / 100.0).powi(2) + (down / 50.0).powi(2)).sqrt() + 0.13 * rough {
                ..1.0 => return if down < 0.0 { Id::AIR } else { liquid },
                // No tunnel drains it.
                ..1.2 if down > -4.0 => return Id::STONE,
                _ => {}
            }
        }
        if depth > 30.0 && (self.0.smooth(x / 120.0, y / 70.0, 4) + 0.07 * rough).abs() < 0.11 {
            return Id::AIR;
        }
        match self.0.smooth(x / 47.0, y / 29.0, 5) + 0.2 * rough {
            _ if depth < 3.0 => GRASS,
            _ if depth < 45.0 + 12.0 * rough => SOIL,
            0.72.. => Id::SAND,
            ..-0.97 => CRYSTAL,
            _ => Id::STONE,
        }
    }

    /// That of a cell's plot.
    fn lake(&self, at: CellPos) -> Option<Lake> {
        let [column, row] = [at.x.div_euclid(PLOT[0]), at.y.div_euclid(PLOT[1])];
        let [across, down, kind, ..] =
            self.0.bits(column.into(), row.into(), 6).to_le_bytes().map(i32::from);
        let middle =
            CellPos::new(column * PLOT[0] + 140 + across % 40, row * PLOT[1] + 70 + down % 50);
        let liquid = if row > 1 && kind % 3 == 0 { LAVA } else { Id::WATER };
        (row > 0 && kind % 5 != 1).then_some(Lake { middle, liquid })
    }
}
