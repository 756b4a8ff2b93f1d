//! A scene's `[materials.*]` and `[[reaction]]` tables.

use super::value::{Fault, Parsed, Table, Value};
use super::{pictures, reactions, suggest};
use crate::base::error::{brief, check_range};
use crate::base::heat::TEMPERATURES;
use crate::base::limits::{MAX_LATENT, MAX_MATERIALS, MAX_TEXTURE_PIXELS};
use crate::files::characters::is_invisible;
use crate::files::parse_texture;
use crate::materials::options::{KEYS, Slot};
use crate::{Error, Explosion, Kind, Look, Material, MaterialId, Materials, PhaseChange};

/// The materials that a file starts from, which are `standard` to it, with its changes and additions.
pub fn read(
    scene: Table<'_>,
    standard: &Materials,
    file: pictures::Origin<'_>,
) -> Parsed<Materials> {
    scene.read("materials", |value| value.table("[materials.NAME]"))?;

    // Definitions may name materials that come later in the file.
    let (mut names, mut builder) = (names(standard), standard.to_builder());
    for entry in entries(scene).filter(|entry| standard.id(entry.key).is_none()) {
        if names.len() > MAX_MATERIALS {
            let limit = format!("a world holds at most {MAX_MATERIALS} materials besides air");
            return Err(entry.fault(format!("material \"{}\": {limit}", brief(entry.key))));
        }
        names.push(entry.key);
        builder = builder.material(Material { name: entry.key.into(), ..Material::default() });
    }

    let mut texels = 0;
    for (entry, model) in models_first(scene, &names)? {
        if let Some(model) = model {
            builder = builder.like(entry.key, model);
        }
        let is_new = model.is_none() && standard.id(entry.key).is_none();
        let material = material(entry, builder.get(entry.key).filter(|_| !is_new), &names, file)
            .map_err(|fault| with_doubt(within(entry, fault), entry, standard))?;
        // The registry would refuse it too, but only once every texture had been read.
        texels += material.texture.as_ref().map_or(0, |texture| texture.colors.len());
        check_range("the number of pixels in all textures", texels, 0..=MAX_TEXTURE_PIXELS)
            .map_err(|error| within(entry, entry.fault(error)))?;
        let table = entry.table("[materials.NAME]")?;
        builder = builder.material_setting(material, |key| table.get(key.name).is_some());
    }
    let reactions = scene.read("reaction", Value::tables)?.unwrap_or_default();
    for (number, &table) in (1..).zip(&reactions) {
        let entry = |fault: Fault| fault.within(&format!("reaction {number}: "));
        builder = builder.reaction(reactions::read(table, &names).map_err(entry)?);
    }

    builder.build().map_err(|error| match &error {
        Error::Material { name, key, .. } => {
            match entry(scene, name).zip(definition(scene, name)) {
                Some((entry, table)) => with_doubt(table.refused(key, &error), entry, standard),
                // A standard material is at fault only if the scene gave its symbol to an earlier one.
                None => symbol_taker(scene, standard, name).unwrap_or(scene).refused(key, &error),
            }
        }
        Error::Reaction { index, key, .. } => {
            reactions.get(*index).unwrap_or(&scene).refused(key, &error)
        }
        _ => scene.fault(error),
    })
}

fn within(entry: Value<'_>, fault: Fault) -> Fault {
    fault.within(&format!("material \"{}\": ", brief(entry.key)))
}

/// The file's entries, each with the material that it is `like`. They are in file order, but that one comes first.
fn models_first<'a>(scene: Table<'a>, names: &[&str]) -> Parsed<Vec<(Value<'a>, Option<&'a str>)>> {
    let mut order: Vec<(Value<'a>, _)> = Vec::new();
    for first in entries(scene) {
        let (done, mut next) = (order.len(), Some(first));
        while let Some(one) =
            next.filter(|one| order[..done].iter().all(|old| old.0.key != one.key))
        {
            let like = one.table("").ok().and_then(|table| table.get("like"));
            let model = like.map(|like| known(like, names)).transpose();
            let model = model.map_err(|fault| within(one, fault))?;
            if let Some(like) =
                like.filter(|_| order[done..].iter().any(|old| old.0.key == one.key))
            {
                return Err(within(one, like.fault("like leads in a loop, back to this material")));
            }
            order.insert(done, (one, model));
            next = model.and_then(|model| entry(scene, model));
        }
    }
    Ok(order)
}

/// The new materials that look like changes to `standard` ones.
pub fn warnings(scene: Table<'_>, standard: &Materials) -> Vec<Fault> {
    let warning = |entry: Value<'_>| Some(entry.fault(doubt(entry, standard)?));
    entries(scene).filter_map(warning).collect()
}

/// A misspelt standard name makes a new material, which is then faulted for what it lacks.
fn with_doubt(fault: Fault, entry: Value<'_>, standard: &Materials) -> Fault {
    match doubt(entry, standard) {
        Some(doubt) => Fault { problem: format!("{}. But {doubt}", fault.problem), ..fault },
        None => fault,
    }
}

/// Says so if an entry adds a material, and was probably meant to change a standard one.
fn doubt(entry: Value<'_>, standard: &Materials) -> Option<String> {
    let typed = entry.key;
    let meant =
        suggest::nearest(typed, &names(standard)).filter(|_| standard.id(typed).is_none())?;
    // With a colour or a model of its own, "soil" is no slip for "oil".
    let has = |key| entry.table("").is_ok_and(|table| table.get(key).is_some());
    (suggest::passes_for(typed, meant) || !(has("color") || has("like"))).then(|| {
        let question = suggest::question(typed, meant);
        format!("\"{}\" adds a material, and changes no standard one; {question}", brief(typed))
    })
}

fn entries(scene: Table<'_>) -> impl Iterator<Item = Value<'_>> {
    scene.get("materials").and_then(|all| all.table("").ok()).into_iter().flat_map(Table::values)
}

fn entry<'a>(scene: Table<'a>, name: &str) -> Option<Value<'a>> {
    entries(scene).find(|entry| entry.key == name)
}

/// The scene's table for a material.
pub fn definition<'a>(scene: Table<'a>, name: &str) -> Option<Table<'a>> {
    entry(scene, name)?.table("").ok()
}

/// The table that uses the symbol of the standard material `name`.
fn symbol_taker<'a>(scene: Table<'a>, standard: &Materials, name: &str) -> Option<Table<'a>> {
    let taken = standard.get(standard.id(name)?)?.symbol;
    let mut tables = standard.iter().filter_map(|(_, material)| definition(scene, &material.name));
    tables.find(|table| table.read("symbol", symbol).is_ok_and(|symbol| symbol == taken))
}

/// The material that a value names.
pub fn id(value: Value<'_>, materials: &Materials) -> Parsed<MaterialId> {
    match materials.id(value.string()?) {
        Some(id) => Ok(id),
        None => Err(unknown(value, &names(materials))),
    }
}

fn names(materials: &Materials) -> Vec<&str> {
    materials.iter().map(|(_, material)| material.name.as_str()).collect()
}

pub fn known<'a>(value: Value<'a>, names: &[&str]) -> Parsed<&'a str> {
    let name = value.string()?;
    if names.contains(&name) { Ok(name) } else { Err(unknown(value, names)) }
}

fn unknown(value: Value<'_>, names: &[&str]) -> Fault {
    let hint = suggest::hint(value.string().unwrap_or_default(), names);
    value.fault(format!("unknown material {}; {hint}", value.typed()))
}

fn material(
    entry: Value<'_>,
    inherited: Option<&Material>,
    names: &[&str],
    file: pictures::Origin<'_>,
) -> Parsed<Material> {
    let table = entry.table("[materials.NAME]")?;
    table.only(&KEYS.iter().map(|key| key.name).chain(["like"]).collect::<Vec<_>>())?;
    if inherited.is_none() && table.get("color").is_none() {
        let problem = "color is missing; a new material needs one, such as color = \"#a88848\"";
        return Err(table.fault(problem));
    }
    let mut material =
        Material { name: entry.key.into(), ..inherited.cloned().unwrap_or_default() };
    for key in KEYS {
        table.read(key.name, |value| option(value, (key.slot)(&mut material), names, file))?;
    }
    Ok(material)
}

fn option(
    value: Value<'_>,
    mut slot: Slot<'_>,
    names: &[&str],
    file: pictures::Origin<'_>,
) -> Parsed<()> {
    match &mut slot {
        Slot::Kind(slot) => **slot = kind(value)?,
        Slot::Color(slot) => **slot = color(value)?,
        Slot::Symbol(slot) => **slot = Some(symbol(value)?),
        Slot::Flag(slot) => **slot = value.flag()?,
        Slot::Byte(slot) => **slot = value.within(0..=u8::MAX)?,
        Slot::Count(slot, _) => **slot = Some(value.count()?),
        Slot::Number(slot, _) => **slot = Some(value.number()?),
        Slot::Tenths(slot, _) => **slot = Some(value.number()? as f32),
        Slot::Material(slot) => **slot = Some(known(value, names)?.into()),
        Slot::Names(slot) => {
            let items = value.list("a list of names, such as [\"soft\"]")?;
            **slot = items.map(|item| item.string().map(String::from)).collect::<Parsed<_>>()?;
        }
        Slot::Look(slot) => {
            **slot = Some(value.choice(Look::all().map(|look| (look.name(), look)))?)
        }
        Slot::Texture(slot) => **slot = Some(pictures::read(value, file, parse_texture)?),
        Slot::PhaseChange(slot) => **slot = Some(phase_change(value, names)?),
        Slot::Explosion(slot, radii) => {
            let table = value.table("{ radius = 8, power = 40 }")?;
            table.only(&["radius", "power"])?;
            let radius = table.require("radius")?.within(radii.clone())?;
            **slot = Some(Explosion::new(radius, table.require("power")?.within(0..=u8::MAX)?));
        }
    }
    // The registry would refuse it too, but could not quote it as typed.
    slot.out_of_range().map_or(Ok(()), |(_, allowed)| Err(value.must_be(allowed)))
}

fn phase_change(value: Value<'_>, names: &[&str]) -> Parsed<PhaseChange> {
    let table = value.table("{ temperature = 100, becomes = \"steam\" }")?;
    let read = || {
        table.only(&["temperature", "becomes", "latent", "keeps_color"])?;
        let temperature = table.require("temperature")?.number_within(TEMPERATURES)?;
        let latent = table.read("latent", |value| value.number_within(0.0..=MAX_LATENT))?;
        Ok(PhaseChange {
            latent: latent.unwrap_or(0.0),
            keeps_color: table.read("keeps_color", Value::flag)?.unwrap_or_default(),
            ..PhaseChange::new(temperature, known(table.require("becomes")?, names)?)
        })
    };
    read().map_err(|fault: Fault| fault.within(&format!("{}: ", value.key)))
}

fn kind(value: Value<'_>) -> Parsed<Kind> {
    let typed = value.string()?;
    let found = Kind::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(typed));
    found
        .map(|&(kind, _)| kind)
        .ok_or_else(|| value.must_be("static, sand, water, oil, gas or fire"))
}

pub fn color(value: Value<'_>) -> Parsed<[u8; 3]> {
    let digits = value.string().ok().and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()));
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
        Some([_, color @ ..]) => Ok(color),
        None => Err(value.must_be("# and six hex digits in quotes, such as \"#a88848\"")),
    }
}

/// Stricter than the registry, which has to take the symbols in old saves.
fn symbol(value: Value<'_>) -> Parsed<char> {
    match value.string()?.parse().map_err(|_| value.must_be("one character"))? {
        '?' => Err(value.must_be("another character: in text, ? is a material with no symbol")),
        symbol if is_invisible(symbol) => Err(value.must_be("a visible character")),
        symbol => Ok(symbol),
    }
}
