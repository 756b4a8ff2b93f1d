//! Changes cells, and reports what that removed.

use super::materials::{Amount, Filter, Kind};
use super::status::Status;
use super::values::{CellPos, CellRect, MaterialId, Rgba, Vec2, WorldId, narrow};
use crate::boundary::error::{Result, guard, invalid};
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{COOKIE, Out, Raw, check_cookie, lend, list, required};
use grainfall::{self as gf, Materials, Stamp};

/// The fields of a shape that count.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum ShapeKind {
    /// `area`.
    Rect,
    /// `center` and `radius`.
    Circle,
    /// `center`, `end` and `radius`.
    Line,
}

/// The cells that an edit covers. What lies outside the world is left out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: Raw<ShapeKind>,
    pub area: CellRect,
    pub center: CellPos,
    pub end: CellPos,
    pub radius: i32,
}

/// What an edit does. Each has a function that makes it.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum EditKind {
    Paint,
    Carve,
    Blast,
    Push,
    Heat,
    Stain,
    Take,
    Give,
}

/// A change to a world. Start from a function such as `gfMakePaint`, and then set any other fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Edit {
    pub kind: Raw<EditKind>,
    pub shape: Shape,
    /// What a paint or a gift writes.
    pub material: MaterialId,
    /// The greatest hardness that it overcomes. The default, 255, overcomes all.
    pub power: i32,
    /// The kelvins of heat, or the mass to take or give.
    pub amount: f64,
    /// That of a push. Unless it is zero, a paint of sand or liquid writes only air, and starts its cells in flight.
    pub velocity: Vec2,
    /// What it may change. By default, anything.
    pub replacing: Filter,
    /// The share of the cells that it reaches, at random, from 0 to the default of 1.
    pub share: f64,
    /// Give a different one to each edit with a `share` that overlaps another in the same tick.
    pub salt: u32,
    /// A colour of their own for the cells that it writes.
    pub color: Rgba,
    /// Whether those cells start at `temperature`, in Celsius, instead of their material's.
    pub use_temperature: bool,
    pub temperature: f64,
    /// Unless it is 0, `gfWorld_TakeReports` says under this number what the edit removed and wrote.
    pub tag: u64,
    /// Leave this as it is.
    cookie: u32,
}

/// What an edit with a tag did to one material.
#[repr(C)]
pub struct Report {
    pub tag: u64,
    /// Whether the edit wrote this amount, as opposed to removing it.
    pub written: bool,
    pub amount: Amount,
}

impl Shape {
    fn new(kind: ShapeKind) -> Self {
        let (area, center, end, radius) = Default::default();
        Self { kind: Raw::new(kind as _), area, center, end, radius }
    }

    fn kind(self) -> Result<ShapeKind> {
        self.kind.among(&[ShapeKind::Rect, ShapeKind::Circle, ShapeKind::Line], "gfShapeKind")
    }

    fn checked(self) -> Result<gf::Shape> {
        Ok(match self.kind()? {
            ShapeKind::Rect => self.area.checked()?.into(),
            ShapeKind::Circle => gf::Shape::circle(self.center, narrow(self.radius, "a radius")?),
            ShapeKind::Line => {
                gf::Shape::line(self.center, self.end, narrow(self.radius, "a radius")?)
            }
        })
    }
}

impl Edit {
    fn new(kind: EditKind, shape: Shape) -> Self {
        Self {
            kind: Raw::new(kind as _),
            shape,
            material: 0,
            power: 255,
            amount: 0.0,
            velocity: Vec2::default(),
            replacing: Filter { kinds: Kind::Any as _, material: 0 },
            share: 1.0,
            salt: 0,
            color: Rgba::default(),
            use_temperature: false,
            temperature: 20.0,
            tag: 0,
            cookie: COOKIE,
        }
    }

    fn checked(&self, materials: &Materials) -> Result<gf::Edit> {
        use EditKind::*;
        check_cookie(self.cookie, "a function such as gfMakePaint")?;
        let (shape, material) = (self.shape.checked()?, gf::MaterialId::new(self.material));
        let power = narrow(self.power, "a power")?;
        let kinds = [Paint, Carve, Blast, Push, Heat, Stain, Take, Give];
        let mut edit = match (self.kind.among(&kinds, "gfEditKind")?, self.shape.kind()?) {
            (Paint, _) => gf::Edit::paint(shape, material),
            (Carve, _) => gf::Edit::carve(shape, power),
            (Blast, ShapeKind::Circle) => {
                gf::Edit::blast(self.shape.center, narrow(self.shape.radius, "a radius")?, power)
            }
            (Blast, _) => return Err(invalid("the shape of a blast must be a circle")),
            (Push, _) => gf::Edit::push(shape, self.velocity),
            (Heat, _) => gf::Edit::heat(shape, self.amount),
            (Stain, _) => gf::Edit::stain(
                shape,
                self.color.rgb().ok_or_else(|| invalid("a stain needs a colour"))?,
            ),
            (Take, _) => gf::Edit::take(shape, self.amount),
            (Give, _) => gf::Edit::give(shape, material, self.amount),
        };
        edit = edit.with_power(power).fill(self.share, self.salt);
        if self.replacing.kinds != Kind::Any as u32 {
            edit = edit.replacing(self.replacing.set(materials)?);
        }
        if self.velocity != Vec2::default() {
            edit = edit.with_velocity(self.velocity);
        }
        if let Some(color) = self.color.rgb() {
            edit = edit.with_color(color);
        }
        if self.use_temperature {
            edit = edit.with_temperature(self.temperature);
        }
        Ok(if self.tag == 0 { edit } else { edit.reported() })
    }
}

/// A rectangle, from its top left cell.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeRect(x: i32, y: i32, width: i32, height: i32) -> Shape {
    Shape { area: CellRect { x, y, width, height }, ..Shape::new(ShapeKind::Rect) }
}

/// The cells within a radius of one.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeCircle(x: i32, y: i32, radius: i32) -> Shape {
    Shape { center: CellPos { x, y }, radius, ..Shape::new(ShapeKind::Circle) }
}

/// The cells within a radius of a segment. It has no diagonal gaps, even at radius 0.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeLine(x0: i32, y0: i32, x1: i32, y1: i32, radius: i32) -> Shape {
    let (center, end) = (CellPos { x: x0, y: y0 }, CellPos { x: x1, y: y1 });
    Shape { center, end, radius, ..Shape::new(ShapeKind::Line) }
}

/// Writes a material, or air.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakePaint(shape: Shape, material: MaterialId) -> Edit {
    Edit { material, ..Edit::new(EditKind::Paint, shape) }
}

/// Digs what is no harder than `power`.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeCarve(shape: Shape, power: i32) -> Edit {
    Edit { power, ..Edit::new(EditKind::Carve, shape) }
}

/// Breaks what is no harder than `power`, and throws what is loose, in a radius of up to 256. It lights nothing.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeBlast(x: i32, y: i32, radius: i32, power: i32) -> Edit {
    Edit { power, ..Edit::new(EditKind::Blast, gfMakeCircle(x, y, radius)) }
}

/// Throws sand and liquid, at up to 12 cells a tick along each axis.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakePush(shape: Shape, velocity: Vec2) -> Edit {
    Edit { velocity, ..Edit::new(EditKind::Push, shape) }
}

/// Warms cells, or cools them if the number is negative.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeHeat(shape: Shape, kelvins: f64) -> Edit {
    Edit { amount: kelvins, ..Edit::new(EditKind::Heat, shape) }
}

/// Colours the cells that are there.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeStain(shape: Shape, color: Rgba) -> Edit {
    Edit { color, ..Edit::new(EditKind::Stain, shape) }
}

/// Removes at most some mass, from the top down, in a shape of up to 128 cells a side.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeTake(shape: Shape, mass: f64) -> Edit {
    Edit { amount: mass, ..Edit::new(EditKind::Take, shape) }
}

/// The reverse of a take: writes at most some mass into air, from the bottom up.
#[unsafe(no_mangle)]
pub extern "C" fn gfMakeGive(shape: Shape, material: MaterialId, mass: f64) -> Edit {
    Edit { material, amount: mass, ..Edit::new(EditKind::Give, shape) }
}

/// Makes an edit, before the next tick. Queries and pixels show it at once, though on the GPU some wait for a step.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Apply(world: WorldId, edit: Option<&Edit>) -> Status {
    guard(|| {
        let edit = required(edit, "the edit")?;
        world.with(|game| {
            let checked = edit.checked(game.world.materials())?;
            let id = game.editable()?.edit(checked)?;
            game.tags.extend((edit.tag != 0).then_some((id, edit.tag)));
            Ok(())
        })
    })
}

/// Writes a material for each cell of a rectangle, row by row. Air writes nothing.
/// There must be a colour for each too, or none at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_Stamp(
    world: WorldId,
    rect: CellRect,
    materials: *const MaterialId,
    material_count: usize,
    colors: *const Rgba,
    color_count: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for lists as long as their counts.
        let cells = unsafe { stamp(rect, (materials, material_count), (colors, color_count)) }?;
        world.with(|game| Ok(_ = game.editable()?.edit(gf::Edit::stamp((rect.x, rect.y), cells))?))
    })
}

/// # Safety
/// Each pair is a [`list`].
pub(crate) unsafe fn stamp(
    rect: CellRect,
    materials: (*const MaterialId, usize),
    colors: (*const Rgba, usize),
) -> Result<Stamp> {
    // SAFETY: The caller vouches for both.
    let (materials, colors) = unsafe {
        (list(materials.0, materials.1, "the materials")?, list(colors.0, colors.1, "the colours")?)
    };
    let gf::Rect { width, height, .. } = rect.checked()?;
    let cells = u64::from(width) * u64::from(height);
    if materials.len() as u64 != cells || ![0, materials.len()].contains(&colors.len()) {
        return Err(invalid(format!(
            "{width} by {height} cells need {cells} materials, and as many colours or none"
        )));
    }
    let index = |at: gf::CellPos| at.y as usize * width as usize + at.x as usize;
    let stamp = Stamp::from_fn(width, height, |at| gf::MaterialId::new(materials[index(at)]))?;
    Ok(if colors.is_empty() { stamp } else { stamp.with_colors(|at| colors[index(at)].rgb()) })
}

/// What edits with a tag have done since the last call, in order. An edit that changed nothing has no report.
/// One arrives with the step after its edit, or on the GPU a few steps later.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_TakeReports(
    world: WorldId,
    reports: Out<*const Report>,
    count: Out<usize>,
) -> Status {
    lend(reports, count, || {
        world.with(|game| {
            let mut reports = Vec::new();
            for removal in game.world.take_removals() {
                let Some(tag) = game.tags.remove(&removal.edit) else { continue };
                for (written, amounts) in [(false, removal.amounts), (true, removal.written)] {
                    let report =
                        |amount: gf::Amount| Report { tag, written, amount: amount.into() };
                    reports.extend(amounts.into_iter().map(report));
                }
            }
            Ok(reports)
        })
    })
}
