//! A scene's `[[reaction]]` tables.

use super::materials::known;
use super::value::{Parsed, Table, Value};
use crate::base::error::{brief, check_range};
use crate::{Direction, Reaction};

pub fn read<'a>(table: Table<'a>, names: &[&str]) -> Parsed<Reaction> {
    table.only(&["between", "becomes", "chance", "near", "direction", "keeps_color"])?;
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
    check_range("chance", chance, Reaction::CHANCES).map_err(|error| {
        let [first, second] = between.map(brief);
        table.refused("chance", &error).within(&format!("between \"{first}\" and \"{second}\": "))
    })?;
    // A rule that only turns another off needs no products.
    let off = chance == 0.0 && table.get("becomes").is_none();
    let becomes = if off { between } else { pair("becomes")? };
    let directions = Direction::all().map(|direction| (direction.name(), direction));
    Ok(Reaction {
        chance,
        near: table.read("near", named)?.map(String::from),
        direction: table.read("direction", |value| value.choice(directions))?,
        keeps_color: table.read("keeps_color", Value::flag)?.unwrap_or_default(),
        ..Reaction::new(between, becomes)
    })
}
