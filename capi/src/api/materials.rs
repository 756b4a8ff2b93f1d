//! Looks materials up, and chooses among them.

use super::status::Status;
use super::values::{MaterialId, Rgba, WorldId};
use crate::boundary::error::{Result, invalid};
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, give, lend_text, text};
use grainfall::{self as gf, MaterialSet, Materials};
use std::ffi::c_char;

/// How a material moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Kind {
    Air = 1,
    /// It stays, as stone does.
    Static = 2,
    Sand = 4,
    Liquid = 8,
    Gas = 16,
    Fire = 32,
    /// All of the above.
    Any = 63,
}

/// Any values of `gfKind`, joined with `|`.
pub type Kinds = u32;

/// The cells that a query sees or an edit replaces: those of some kinds, and those of one more material.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Filter {
    pub kinds: Kinds,
    /// 0 for none. Air is chosen by its kind.
    pub material: MaterialId,
}

/// What a material is like.
#[repr(C)]
pub struct MaterialInfo {
    pub kind: Kind,
    pub color: Rgba,
    /// The power that it takes to carve or blast it.
    pub hardness: i32,
    pub flammable: bool,
}

/// A quantity of one material.
#[repr(C)]
pub struct Amount {
    pub material: MaterialId,
    pub cells: u64,
    /// A full cell has 1.
    pub mass: f64,
}

impl From<gf::Kind> for Kind {
    fn from(kind: gf::Kind) -> Self {
        match kind {
            gf::Kind::Air => Self::Air,
            gf::Kind::Sand => Self::Sand,
            gf::Kind::Water | gf::Kind::Oil => Self::Liquid,
            gf::Kind::Gas => Self::Gas,
            gf::Kind::Fire => Self::Fire,
            _ => Self::Static,
        }
    }
}

impl From<gf::Amount> for Amount {
    fn from(gf::Amount { material, cells, mass, .. }: gf::Amount) -> Self {
        Self { material: material.index(), cells, mass }
    }
}

impl Filter {
    pub(crate) fn set(self, materials: &Materials) -> Result<MaterialSet> {
        if self.kinds & !(Kind::Any as u32) != 0 {
            return Err(invalid(format!("{} has bits that are no value of gfKind", self.kinds)));
        }
        let mut set = materials.matching(|one| Kind::from(one.kind) as u32 & self.kinds != 0);
        if self.material != 0 {
            material(materials, self.material)?;
            set.insert(gf::MaterialId::new(self.material));
        }
        Ok(set)
    }
}

fn material(materials: &Materials, number: MaterialId) -> gf::Result<&gf::Material> {
    let id = gf::MaterialId::new(number);
    materials.get(id).ok_or(gf::Error::UnregisteredId(id))
}

/// The material with a name, such as "sand". It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_FindMaterial(
    world: WorldId,
    name: *const c_char,
    material: Out<MaterialId>,
) -> Status {
    give(material, || {
        // SAFETY: The header asks for a text that ends in a zero.
        let name = unsafe { text(name, "the name") }?;
        let found = world.with(|game| Ok(game.world.materials().id(name)))?;
        found
            .map(gf::MaterialId::index)
            .ok_or_else(|| invalid(format!("there is no material {name:?}")))
    })
}

/// The reverse of `gfWorld_FindMaterial`.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetMaterialName(
    world: WorldId,
    material: MaterialId,
    name: Out<*const c_char>,
) -> Status {
    lend_text(name, || {
        world.with(|game| Ok(self::material(game.world.materials(), material)?.name.clone()))
    })
}

/// A material's kind, colour and hardness.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetMaterialInfo(
    world: WorldId,
    material: MaterialId,
    info: Out<MaterialInfo>,
) -> Status {
    give(info, || {
        world.with(|game| {
            let &gf::Material { kind, color, hardness, flammable, .. } =
                self::material(game.world.materials(), material)?;
            Ok(MaterialInfo {
                kind: kind.into(),
                color: color.into(),
                hardness: hardness.into(),
                flammable,
            })
        })
    })
}
