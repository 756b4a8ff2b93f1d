//! A scene's `[[reaction]]` tables.

use super::materials::known;
use super::value::{Parsed, Table, Value};
use crate::base::error::brief;
use crate::{Direction, Reaction};

pub fn read<'a>(table: Table<'a>, names: &[&str]) -> Parsed<Reaction> {
    table.only(&[
        "between",
        "becomes",
        "chance",
        "near",
        "direction",
        "keeps_color",
        "min_temperature",
        "max_temperature",
        "heat",
    ])?;
    // The registry knows the tags.
    let named = |value: Value<'a>| match value.string()? {
        tag if tag.starts_with('#') => Ok(tag),
        _ => known(value, names),
    };
    let pair = |key| {
        let [first, second] = table.require(key)?.items(["a material", "another material"])?;
        Ok([named(first)?, named(second)?])
    };
    let chance = table.read("chance", Value::number)?.unwrap_or(1.0);
    let between = pair("between")?;
    // A rule that only turns another off needs no products.
    let off = chance == 0.0 && table.get("becomes").is_none();
    let becomes = if off { between } else { pair("becomes")? };
    let directions = Direction::all().map(|direction| (direction.name(), direction));
    let reaction = Reaction {
        chance,
        near: table.read("near", named)?.map(String::from),
        direction: table.read("direction", |value| value.choice(directions))?,
        keeps_color: table.read("keeps_color", Value::flag)?.unwrap_or_default(),
        min_temperature: table.read("min_temperature", Value::number)?,
        max_temperature: table.read("max_temperature", Value::number)?,
        heat: table.read("heat", Value::number)?.unwrap_or(0.0),
        ..Reaction::new(between, becomes)
    };
    reaction.check_numbers().map_err(|(key, error)| {
        let [first, second] = between.map(brief);
        table.refused(key, &error).within(&format!("between \"{first}\" and \"{second}\": "))
    })?;
    Ok(reaction)
}
