//! Refuses definitions that the rules cannot run, naming the entry and the key.

use super::{Kind, Material, Reaction};
use crate::error::{brief, check_range};
use crate::limits::{MAX_DISPLACING_RANKS, MAX_MATERIALS};
use crate::{Error, Result};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// The key at fault, and what is wrong with it.
type Fault = (&'static str, String);

pub(super) fn materials(all: &[Material]) -> Result<()> {
    let mut displacing = HashSet::new();
    for (index, material) in all.iter().enumerate() {
        if material.displaces && material.kind.is_fluid() {
            displacing.insert((material.rank_in_tenths(), material.rises()));
        }
        let ranks = format!("at most {MAX_DISPLACING_RANKS} ranks of liquid and gas can displace");
        identity(material, &all[..index])
            .and_then(|()| options_fit_the_kind(material))
            .and_then(|()| ranges(material))
            .and_then(|()| references(material, all))
            .and_then(|()| require(displacing.len() <= MAX_DISPLACING_RANKS, "displaces", ranks))
            .map_err(|(key, problem)| Error::Material {
                name: material.name.clone(),
                key,
                problem,
            })?;
    }
    Ok(())
}

pub(super) fn reactions(reactions: &[Reaction], all: &[Material]) -> Result<()> {
    let mut pairs = HashSet::new();
    for (index, reaction) in reactions.iter().enumerate() {
        let mut check = || {
            reaction.between.iter().try_for_each(|name| known("between", name, all))?;
            reaction.becomes.iter().try_for_each(|name| known("becomes", name, all))?;
            within("chance", Some(reaction.chance), 0.0..=1.0)?;
            require(pairs.insert(reaction.pair()), "between", "this pair already has a reaction")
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

fn options_fit_the_kind(m: &Material) -> Result<(), Fault> {
    let kind = m.kind;
    let (air, fire, sand) = (kind == Kind::Air, kind == Kind::Fire, kind == Kind::Sand);
    let settles = m.settles_to.is_some();
    let ages = "fire, or a material with a lifetime";
    for (key, given, allowed, whom) in [
        ("flammable", m.flammable, !air && !fire, "materials other than air and fire"),
        ("burns_as", m.burns_as.is_some(), m.flammable, "flammable materials"),
        ("burn_duration", m.burn_duration.is_some(), fire, "fire"),
        ("settles_to", settles, sand, "sand"),
        ("settle_after_ticks", m.settle_after_ticks.is_some(), sand, "sand"),
        ("lifetime", m.lifetime.is_some(), !air && !fire, "materials other than air and fire"),
        ("lifetime", m.lifetime.is_some(), !settles, "materials that do not settle"),
        ("decay_chance", m.decay_chance.is_some(), fire || m.lifetime.is_some(), ages),
        ("becomes", m.becomes.is_some(), fire || m.lifetime.is_some(), ages),
        ("flow_distance", m.flow_distance.is_some(), kind.is_fluid(), "liquids and gases"),
        ("mass_tracked", m.mass_tracked, kind.is_fluid(), "liquids and gases"),
        ("displaces", m.displaces, kind.is_mobile(), "sand, liquids and gases"),
        ("rank", m.rank.is_some(), kind.is_mobile() || fire, "sand, liquids, gases and fire"),
        ("hardness", m.hardness != 0, !air, "materials other than air"),
    ] {
        let kind = format!("{kind:?}").to_lowercase();
        require(!given || allowed, key, format!("{key} is only for {whom} (its kind is {kind})"))?;
    }
    require(!fire || m.burn_duration.is_some(), "kind", "fire needs a burn_duration")?;
    let timed = m.settle_after_ticks.is_some();
    require(!settles || timed, "settles_to", "settles_to needs settle_after_ticks")?;
    require(settles || !timed, "settle_after_ticks", "settle_after_ticks needs settles_to")
}

fn ranges(m: &Material) -> Result<(), Fault> {
    within("burn_duration", m.burn_duration, 1..=256)?;
    within("settle_after_ticks", m.settle_after_ticks, 1..=256)?;
    within("lifetime", m.lifetime, 1..=2000)?;
    within("decay_chance", m.decay_chance, 0.0..=1.0)?;
    within("flow_distance", m.flow_distance, 0..=16)?;
    within("rank", m.rank, 0.0..=25.5)?;
    match m.rank {
        Some(rank) if (rank * 10.0 - m.rank_in_tenths() as f32).abs() > 1e-3 => {
            Err(("rank", format!("rank is {rank}, but must be in tenths, such as 3.5")))
        }
        _ => Ok(()),
    }
}

fn references(m: &Material, all: &[Material]) -> Result<(), Fault> {
    for (key, name) in
        [("burns_as", &m.burns_as), ("becomes", &m.becomes), ("settles_to", &m.settles_to)]
    {
        let Some(name) = name else { continue };
        known(key, name, all)?;
        require(*name != m.name, key, format!("{key} must name another material than itself"))?;
    }
    Ok(())
}

fn known(key: &'static str, name: &str, all: &[Material]) -> Result<(), Fault> {
    if all.iter().any(|material| material.name == name) {
        return Ok(());
    }
    Err((key, format!("{key} names an unknown material \"{}\"", brief(name))))
}

fn within<T: PartialOrd + std::fmt::Display>(
    key: &'static str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), Fault> {
    value.map_or(Ok(()), |value| check_range(key, value, range).map_err(|e| (key, e.to_string())))
}

fn require(holds: bool, key: &'static str, problem: impl Into<String>) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((key, problem.into())) }
}
