//! Refuses definitions that the rules cannot run, naming the entry and the key.

use super::options::KEYS;
use super::{Kind, Material, Reaction};
use crate::base::error::brief;
use crate::base::limits::{MAX_DISPLACING_RANKS, MAX_MATERIALS, MAX_REACTIONS, MAX_TEXTURE_PIXELS};
use crate::{Error, Result};
use std::collections::HashSet;

/// The key at fault, and what is wrong with it.
type Fault = (&'static str, String);

pub(super) fn materials(all: &[Material]) -> Result<()> {
    let (mut displacing, mut texels) = (HashSet::new(), 0);
    for (index, material) in all.iter().enumerate() {
        if material.displaces && material.kind.is_fluid() {
            displacing.insert((material.rank_in_tenths(), material.rises()));
        }
        let ranks = format!("at most {MAX_DISPLACING_RANKS} ranks of liquid and gas can displace");
        texels += material.texture.as_ref().map_or(0, |texture| texture.colors.len());
        let pixels = format!("a world's textures hold at most {MAX_TEXTURE_PIXELS} pixels in all");
        identity(material, &all[..index])
            .and_then(|()| options(material, all))
            .and_then(|()| options_that_go_together(material, all))
            .and_then(|()| require(displacing.len() <= MAX_DISPLACING_RANKS, "displaces", ranks))
            .and_then(|()| require(texels <= MAX_TEXTURE_PIXELS, "texture", pixels))
            .map_err(|(key, problem)| Error::Material {
                name: material.name.clone(),
                key,
                problem,
            })?;
    }
    Ok(())
}

pub(super) fn reactions(reactions: &[Reaction], all: &[Material]) -> Result<()> {
    let too_many = format!("a world holds at most {MAX_REACTIONS} reactions");
    for (index, reaction) in reactions.iter().enumerate() {
        let check = || {
            require(index < MAX_REACTIONS, "between", &too_many)?;
            reaction.between.iter().try_for_each(|name| known_or_tag("between", name, all))?;
            reaction.becomes.iter().try_for_each(|name| known_or_tag("becomes", name, all))?;
            reaction.check_numbers().map_err(|(key, error)| (key, error.to_string()))?;
            reaction.near.iter().try_for_each(|name| known_or_tag("near", name, all))
        };
        check().map_err(|(key, problem)| Error::Reaction {
            index,
            between: reaction.between.clone(),
            key,
            problem,
        })?;
    }
    Ok(())
}

fn identity(m: &Material, earlier: &[Material]) -> Result<(), Fault> {
    let too_many = format!("a world holds at most {MAX_MATERIALS} materials besides air");
    require(earlier.len() <= MAX_MATERIALS, "name", too_many)?;
    require(!m.name.is_empty(), "name", "the name is empty")?;
    require(earlier.iter().all(|other| other.name != m.name), "name", "the name is taken")?;
    let is_air = earlier.is_empty();
    require(is_air == (m.kind == Kind::Air), "kind", "air, and only air, has the kind air")?;
    let Some(symbol) = m.symbol else { return Ok(()) };
    let visible = !symbol.is_whitespace() && !symbol.is_control();
    require(visible, "symbol", format!("symbol {symbol:?} is not a visible character"))?;
    match earlier.iter().find(|other| other.symbol == m.symbol) {
        Some(other) => {
            Err(("symbol", format!("symbol \"{symbol}\" is taken by \"{}\"", brief(&other.name))))
        }
        None => Ok(()),
    }
}

fn options(material: &Material, all: &[Material]) -> Result<(), Fault> {
    let mut copy = material.clone();
    for option in KEYS {
        let (key, slot) = (option.name, (option.slot)(&mut copy));
        if let Some(whom) = option.only_for(material).filter(|_| slot.is_given()) {
            let kind = material.kind.name();
            return Err((key, format!("{key} is only for {whom} (its kind is {kind})")));
        }
        if let Some((value, allowed)) = slot.out_of_range() {
            return Err((key, Error::out_of_range(key, value, allowed).to_string()));
        }
        if let Some(name) = slot.material() {
            known(key, name, all)?;
            require(name != material.name, key, format!("{key} must name another material"))?;
        }
    }
    Ok(())
}

fn options_that_go_together(m: &Material, all: &[Material]) -> Result<(), Fault> {
    let mut debris = all.iter().filter(|other| m.debris.as_ref() == Some(&other.name));
    require(debris.all(|d| d.kind.flies()), "debris", "debris must name a sand or a liquid")?;
    let [low, high] = m.temperatures();
    require(
        low <= high,
        "below",
        "the temperature of below must not be higher than that of above",
    )?;
    let burns_out = m.burn_duration.is_some();
    require(m.kind != Kind::Fire || burns_out, "kind", "fire needs a burn_duration")?;
    let (settles, timed) = (m.settles_to.is_some(), m.settle_after_ticks.is_some());
    require(!settles || timed, "settles_to", "settles_to needs settle_after_ticks")?;
    require(settles || !timed, "settle_after_ticks", "settle_after_ticks needs settles_to")
}

fn known(key: &'static str, name: &str, all: &[Material]) -> Result<(), Fault> {
    if all.iter().any(|material| material.name == name) {
        return Ok(());
    }
    Err((key, format!("{key} names an unknown material \"{}\"", brief(name))))
}

fn known_or_tag(key: &'static str, name: &str, all: &[Material]) -> Result<(), Fault> {
    known(key, name, all).or_else(|fault| {
        let tag = brief(name.strip_prefix('#').ok_or(fault)?);
        let tagged = all.iter().any(|material| material.answers_to(name));
        require(tagged, key, format!("no material has the tag \"{tag}\""))
    })
}

fn require(holds: bool, key: &'static str, problem: impl Into<String>) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((key, problem.into())) }
}
