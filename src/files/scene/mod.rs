//! Scene files. docs/scenes.md lists the keys.

mod bodies;
mod include;
mod level;
mod materials;
mod named;
mod nature;
mod paint;
mod pictures;
mod reactions;
mod source;
mod suggest;
mod syntax;
mod throws;
mod value;

pub use named::{scene_includes, scene_pictures};

use super::art::Art;
use super::level::Level;
use super::{FileError, Loaded, Loader, MAX_SCENE_BYTES};
use crate::base::error::check_range;
use crate::base::heat::TEMPERATURES;
use crate::base::limits::{MAX_FLYING, MAX_GRAVITY, MIN_GRAVITY};
use crate::{Bitmap, Edges, Error, Grid, Materials, Snapshot};
use include::Includes;
use source::Source;
use std::path::Path;
use value::{Fault, Parsed, Table, Value};

const KEYS: [&str; 26] = [
    "base",
    "include",
    "width",
    "height",
    "chunk_size",
    "seed",
    "ambient",
    "daylight",
    "least_light",
    "gravity",
    "max_flying",
    "edges",
    "collapse",
    "map",
    "image",
    "image_nearest",
    "image_mask",
    "image_air",
    "art",
    "materials",
    "reaction",
    "paint",
    "heat",
    "push",
    "blast",
    "body",
];

pub(super) fn load(path: &Path, loader: &Loader) -> Result<Loaded, FileError> {
    parse(Source::new(&loader.read(path, MAX_SCENE_BYTES)?, path)?, loader)
}

/// Reads a scene from its text. `name` stands for it in messages, and the files that it names are found
/// relative to `name`.
///
/// ```
/// use grainfall::{MaterialId, files::parse_scene};
///
/// let scene = parse_scene("map = '''\n..s..\n#####\n'''", "ledge.toml".as_ref())?;
/// assert_eq!(scene.bitmap.material((2, 0)), MaterialId::SAND);
/// # Ok::<(), grainfall::files::FileError>(())
/// ```
///
/// # Errors
/// At the first mistake, with its line and column.
pub fn parse_scene(text: &str, name: &Path) -> Result<Snapshot, FileError> {
    parse(Source::new(text.as_bytes(), name)?, &Loader::new()).map(|loaded| loaded.snapshot)
}

fn parse(source: Source<'_>, loader: &Loader) -> Result<Loaded, FileError> {
    let (document, placed) = (source.parse()?, |fault| source.placed(fault));
    let scene = Table::root(&document, source.text);
    scene.only(&KEYS).map_err(placed)?;
    let bases: [(_, fn() -> Materials); 3] = [
        ("standard", Materials::default),
        ("classic", Materials::classic),
        ("nature", Materials::nature),
    ];
    let base = scene.read("base", |value| value.choice(bases)).map_err(placed)?;
    let base = base.unwrap_or(Materials::default)();
    let (mut includes, mut warnings) = (Includes::new(loader), Vec::new());
    let materials = includes.apply(source, scene, base)?;
    let materials = with_air(scene, materials).map_err(placed)?;
    let snapshot = build(scene, materials, (source.path, loader), &mut warnings).map_err(placed)?;
    let warnings = warnings.into_iter().map(placed).chain(includes.warnings).collect();
    Ok(Loaded { warnings, included: includes.seen, ..Loaded::new(snapshot) })
}

/// Three keys of a scene are options of its air.
fn with_air(scene: Table<'_>, materials: Materials) -> Parsed<Materials> {
    let number = |key, range| scene.read(key, |value| value.number_within(range));
    let ambient = number("ambient", TEMPERATURES)?;
    let (daylight, least) = (number("daylight", 0.0..=1.0)?, number("least_light", 0.0..=1.0)?);
    if ambient.or(daylight).or(least).is_none() {
        return Ok(materials);
    }
    let changed = materials.to_builder().change("air", |air| {
        air.temperature = ambient.or(air.temperature);
        air.daylight = daylight.or(air.daylight);
        air.least_light = least.or(air.least_light);
    });
    // Only a temperature can be at odds with other materials.
    changed.build().map_err(|error| match scene.get("ambient") {
        Some(value) => value.fault(error),
        None => scene.fault(error),
    })
}

fn build(
    scene: Table<'_>,
    materials: Materials,
    (name, loader): pictures::Origin<'_>,
    warnings: &mut Vec<Fault>,
) -> Parsed<Snapshot> {
    let paints = paint::read(scene, &materials)?;
    let (bodies, motions): (Vec<_>, _) = bodies::read(scene, &materials)?.into_iter().unzip();
    let seed = scene.read("seed", |value| value.within(0..=u64::MAX))?.unwrap_or(0);
    let gravity = scene.read("gravity", gravity)?;
    let max_flying = scene.read("max_flying", |value| value.within(0..=MAX_FLYING))?;
    let open = scene.read("edges", open_edges)?.unwrap_or_default();
    let collapse = scene.read("collapse", Value::flag)?.unwrap_or_default();
    let level = level::read(scene, name, &materials, loader, warnings)?;
    let grid = grid(scene, level.as_ref())?;
    loader.admit(grid, &materials).map_err(|error| scene.refused("width", &error))?;
    let art = scene.read("art", |value| {
        pictures::read(value, (name, loader), |bytes, path| Art::decode(bytes, path, grid))
    })?;

    // Nothing can fail from here on, so a mistake never costs the time and memory of a world.
    let mut bitmap =
        Bitmap::new(grid, materials).with_seed(seed).with_open_edges(open).with_collapse(collapse);
    gravity
        .map_or(Ok(()), |gravity| bitmap.flight.set_gravity(gravity))
        .map_err(|error| scene.fault(error))?;
    bitmap.flight.budget = max_flying.unwrap_or(bitmap.flight.budget);
    if let Some((level, _)) = level {
        level.draw(&mut bitmap);
    }
    for edit in paints.at_once.iter().chain(&bodies) {
        bitmap.apply_checked(edit);
    }
    art.iter().for_each(|art| art.draw(&mut bitmap));
    Ok(Snapshot { edits: paints.later, motions, ..bitmap.into() })
}

fn open_edges(value: Value<'_>) -> Parsed<Edges> {
    let table = value.table("{ bottom = \"open\" }")?;
    let sides = [
        ("top", Edges::TOP),
        ("bottom", Edges::BOTTOM),
        ("left", Edges::LEFT),
        ("right", Edges::RIGHT),
    ];
    table.only(&sides.map(|side| side.0))?;
    sides.into_iter().try_fold(Edges::NONE, |open, (key, edge)| {
        let chosen = table.read(key, |value| value.choice([("wall", Edges::NONE), ("open", edge)]));
        Ok(open | chosen.map_err(|fault| fault.within("edges: "))?.unwrap_or_default())
    })
}

fn gravity(value: Value<'_>) -> Parsed<f32> {
    let gravity = value.number()? as f32;
    check_range("gravity", gravity, MIN_GRAVITY..=MAX_GRAVITY)
        .map_err(|error| value.refused(&error))?;
    Ok(gravity)
}

fn grid(scene: Table<'_>, level: Option<&(Level, Value<'_>)>) -> Parsed<Grid> {
    let side = |key, of_level: fn(&Level) -> u32| {
        let side = scene.read(key, Value::count)?.or(level.map(|(level, _)| of_level(level)));
        side.ok_or_else(|| {
            scene.fault(format!("{key} is missing; give width and height, a map or an image"))
        })
    };
    let (width, height) = (side("width", |l| l.width)?, side("height", |l| l.height)?);
    let chunk_size = scene.read("chunk_size", Value::count)?;
    let grid = Grid::new(width, height)
        .and_then(|grid| grid.with_chunk_size(chunk_size.unwrap_or(grid.chunk_size())))
        .map_err(|error| match error {
            Error::OutOfRange { what, .. } if KEYS.contains(&what) => scene.refused(what, &error),
            _ => match scene.get("width").or(scene.get("height")) {
                Some(side) => side.fault(error),
                None => scene.fault(error),
            },
        })?;
    match level {
        Some((level, value)) if level.width > width || level.height > height => {
            Err(value.fault(format!(
                "the {} is {}×{}, larger than the world, whose width is {width} and height {height}",
                value.key, level.width, level.height
            )))
        }
        _ => Ok(grid),
    }
}
