//! A registry compiled into the tables and formulas that both backends run.

pub mod outcomes;
pub mod random;
pub mod selector;
pub mod thermal;
pub mod traits;
pub mod word;

use crate::base::color::Color;
use crate::layout::Layout;
use crate::{Kind, Material, MaterialId, MaterialSet, Materials, Texture};
use bytemuck::{Pod, Zeroable};
use outcomes::Outcomes;
use selector::Selector;
use std::sync::LazyLock;
use thermal::{TEMPERED, Thermal, UNSTABLE};

/// Raised by every release that changes what a tick does. Saves record it.
pub const RULES_VERSION: u32 = 4;

// Bits of `Entry::flags`.
pub const STATIC: u32 = 1;
pub const FLUID: u32 = 2;
pub const RISES: u32 = 4;
pub const TRACKED: u32 = 8;
pub const DISPLACES: u32 = 16;
/// Sand and liquids.
pub const FLIES: u32 = 32;
pub const INERTIA: u32 = 64;
pub const EXPLODES: u32 = 128;
/// Fire, and materials with a lifetime.
pub const AGES: u32 = 256;
/// From this bit up there is one for each of the [`Selectors`], in order.
pub const FIRST_SET: u32 = 9;

/// The least mass that a tracked fluid spreads into air.
pub const FILM: u32 = crate::layout::FULL / 16;
/// How far a load pushes through a run, as a multiple of the stride.
pub const PUSH_REACH: u32 = 8;

/// The pace of the thickest liquid, which must still end level.
const LEAST_PACE: f64 = 1.0 / 64.0;
/// A lone cell's pace is the square of its liquid's, but at least this share of it.
const LEAST_LONE_SHARE: f64 = 1.0 / 8.0;

/// The cells of a block row in which a tracked fluid moves sideways. Each is there on every other
/// tick, with room to both sides, so a pool's brink passes as much wherever it is.
pub const MIDDLE_HALF: u32 = 0x00ff_ff00;

/// The left cells of the side-by-side pairs in the unshifted and the shifted blocks of `react`. The
/// first also takes the pair in its middle, which the edge of a shifted block would split.
pub const LEFT_CELLS: [u32; 2] = [0x5555_d555, 0x2aaa_aaaa];

/// The chance of lighting a slow fuel that is closed to the air is halved this many times, and up to three times
/// more in a knot.
pub const SMOTHERED_HALVINGS: u32 = 4;

/// In `Entry::burns_as`: becomes the fire that lit it.
pub const SAME_FIRE: u32 = 256;

/// What a pass looks up about one cell's material. As an item of a uniform array, it is a multiple of
/// 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub flags: u32,
    /// The place of its rank among the registry's ranks.
    pub rank: u32,
    /// Cells in one sideways move. A tracked fluid goes twice as far, half as often.
    pub stride: u32,
    /// The index of its [`Channel`].
    pub channel: u32,
    /// The timer value at which it goes out, decays or settles.
    pub life: u32,
    /// What it then turns into.
    pub becomes: u32,
    /// A [`random::threshold`].
    pub decay_chance: u32,
    pub burns_as: u32,
    /// A [`random::threshold`]: the share of its chances to move sideways, or to level, that it takes.
    pub pace: u32,
    /// The same for a cell with none of its own kind beside or behind it.
    pub lone_pace: u32,
    pub hardness: u32,
    /// What a blast makes of a static cell.
    pub debris: u32,
    /// Its density in flight, where water has [`WATER_HEFT`].
    pub heft: u32,
    /// The radius of its explosion, above a byte for the power.
    pub explosion: u32,
    /// A [`random::threshold`].
    pub ignite_chance: u32,
    /// What it weighs on a body, where water has [`WATER_DENSITY`].
    pub density: u32,
}

impl Entry {
    #[inline(always)]
    pub fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// A way of moving sideways. Materials that share one see the same drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel {
    pub rises: bool,
    /// Its rank, if it displaces.
    pub displaces: Option<u32>,
}

macro_rules! selectors {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {
        /// The sets of materials that passes test for.
        #[derive(Debug, PartialEq)]
        pub struct Selectors {
            $($(#[$doc])* pub $name: Selector,)*
        }

        impl Selectors {
            pub fn named(&self) -> Vec<(&'static str, &Selector)> {
                vec![$((stringify!($name), &self.$name)),*]
            }
        }
    };
}

selectors! {
    /// Everything but static materials.
    loose,
    /// Sand, liquids and gases.
    mobile,
    /// Those of them that move into air, and so weigh on what they lie against.
    presses,
    /// Those of these that move down into air, and those that move up.
    falls,
    climbs,
    fluid,
    rises,
    displaces,
    tracked,
    /// Those that can lie on some tracked material, and be lifted by it.
    floats,
    fire,
    /// The fuels that fire lights at once, and those that it lights by chance.
    quick_fuel,
    slow_fuel,
    /// Fire, and materials with a lifetime.
    ages,
    /// The first materials of the reactions that need something near.
    senses,
    /// Those that age or sense, and one side of every reaction.
    kindles,
    settles,
    /// The scarcer side of each reaction, and the other.
    reacts_first,
    reacts_second,
    /// Those that react with their own kind.
    reacts_alone,
    /// Sand and liquids.
    flies,
    /// Sand.
    grains,
    inertia,
}

#[derive(Debug)]
pub struct Rules {
    /// By id, for all 256.
    pub entries: Box<[Entry; 256]>,
    pub thermals: Box<[Thermal; 256]>,
    /// Whether a material or a reaction names any key of heat.
    pub has_heat: bool,
    pub outcomes: Outcomes,
    pub count: usize,
    pub is: Selectors,
    /// The bits of `Entry::rank`, lowest first.
    pub rank_bits: Vec<Selector>,
    /// The first two are those of falling and rising materials that do not displace.
    pub channels: Vec<Channel>,
    quads: Vec<traits::Quad>,
    pub flammable: MaterialSet,
    pub fire: MaterialSet,
    pub ages: MaterialSet,
    pub floats: MaterialSet,
    pub settles: MaterialSet,
    /// Those with something in their sidecar word.
    pub carriers: MaterialSet,
    /// Some static material, or air if there is none.
    pub plug: u32,
    /// By id.
    pub textures: Vec<Option<Texture>>,
}

impl Rules {
    pub fn new(materials: &Materials) -> Self {
        let count = materials.count();
        let id = |name: &str| materials.id(name).unwrap_or_default();
        let loose = || materials.iter().map(|(_, m)| m).filter(|m| m.kind != Kind::Static);
        let ranks = sorted(loose().map(Material::rank_in_tenths));
        let rank = |m: &Material| ranks.binary_search(&m.rank_in_tenths()).unwrap_or(0) as u32;
        let channel = |m: &Material| Channel {
            rises: m.rises(),
            displaces: (m.displaces && m.kind.is_fluid()).then(|| rank(m)),
        };
        let mut channels = [false, true].map(|rises| Channel { rises, displaces: None }).to_vec();
        channels.extend(sorted(loose().map(channel).filter(|c| c.displaces.is_some())));

        let mut entries = Box::new([Entry::default(); 256]);
        for (entry, (_, m)) in entries.iter_mut().zip(materials.iter()) {
            let flags = [
                (STATIC, m.kind == Kind::Static),
                (FLUID, m.kind.is_fluid()),
                (RISES, m.rises()),
                (TRACKED, m.mass_tracked),
                (DISPLACES, m.displaces),
                (FLIES, m.kind.flies()),
                (INERTIA, m.inertia),
                (EXPLODES, m.explodes.is_some()),
                (AGES, m.life().is_some()),
            ];
            let distance = if m.kind.is_fluid() { m.flow_distance.unwrap_or(4) } else { 0 };
            let stride = distance << u32::from(m.mass_tracked);
            let pace = (1.0 - m.viscosity.unwrap_or(0.0)).max(LEAST_PACE);
            *entry = Entry {
                flags: flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum(),
                rank: rank(m),
                stride: (f64::from(stride) * pace).ceil() as u32,
                pace: random::threshold(pace),
                lone_pace: random::threshold(pace * pace.max(LEAST_LONE_SHARE)),
                hardness: m.hardness.into(),
                debris: m.debris.as_ref().map_or(0, |name| id(name).0.into()),
                heft: heft(m.rank_in_tenths()),
                explosion: m.explodes.map_or(0, |blast| blast.radius << 8 | u32::from(blast.power)),
                ignite_chance: random::threshold(m.ignite_chance.unwrap_or(1.0)),
                density: (m.effective_density() * f64::from(WATER_DENSITY)).round() as u32,
                channel: channels.iter().position(|&c| c == channel(m)).unwrap_or(0) as u32,
                life: m.life().or(m.settle_after_ticks).unwrap_or(0),
                becomes: m
                    .becomes
                    .as_ref()
                    .or(m.settles_to.as_ref())
                    .map_or(0, |name| id(name).0.into()),
                decay_chance: random::threshold(m.decay_chance.unwrap_or(1.0)),
                burns_as: m.burns_as.as_ref().map_or(SAME_FIRE, |name| id(name).0.into()),
            };
        }

        let select = |set| Selector::new(set, count);
        let those = |test: &dyn Fn(&Material) -> bool| select(materials.matching(test));
        let flammable = materials.matching(Material::is_fuel);
        let fire = materials.matching(|m| m.kind == Kind::Fire);
        let ages = materials.matching(|m| m.life().is_some());
        // Any choice gives the same result. A game's own materials come last, and most are scarce.
        let rarer_first = |[a, b]: [MaterialId; 2]| {
            if (ages.contains(a), a) > (ages.contains(b), b) { [a, b] } else { [b, a] }
        };
        // With those that are turned off, so that no chance is part of a shader.
        let named = || materials.pairs.all.iter().map(|pair| rarer_first(pair.between));
        let needs_near = materials.pairs.all.iter().filter(|pair| pair.near.is_some());
        let senses: MaterialSet = needs_near.map(|pair| pair.between[0]).collect();
        let presses = |m: &Material| m.kind.is_mobile() && m.rank_in_tenths() != Kind::Air.rank();
        let bears = |pool: &Material, lid: &Material| {
            let (upper, lower) = if pool.rises() { (pool, lid) } else { (lid, pool) };
            pool.mass_tracked && pool.rises() == lid.rises() && rank(upper) < rank(lower)
        };
        // A grain that settles has to lie still, and soon becomes something else.
        let floats = materials.matching(|m| {
            presses(m) && m.settles_to.is_none() && loose().any(|pool| bears(pool, m))
        });
        let is = Selectors {
            loose: select(!materials.statics()),
            mobile: those(&|m| m.kind.is_mobile()),
            presses: those(&presses),
            falls: those(&|m| presses(m) && !m.rises()),
            climbs: those(&|m| presses(m) && m.rises()),
            fluid: those(&|m| m.kind.is_fluid()),
            rises: those(&Material::rises),
            displaces: those(&|m| m.displaces),
            tracked: those(&|m| m.mass_tracked),
            floats: select(floats),
            fire: select(fire),
            quick_fuel: those(&|m| m.is_fuel() && !m.is_slow_fuel()),
            slow_fuel: those(&Material::is_slow_fuel),
            ages: select(ages),
            kindles: select(ages | senses | named().map(|pair| pair[0]).collect()),
            flies: those(&|m| m.kind.flies()),
            grains: those(&|m| m.kind == Kind::Sand),
            inertia: those(&|m| m.inertia),
            settles: those(&|m| m.settles_to.is_some()),
            senses: select(senses),
            reacts_first: select(named().map(|pair| pair[0]).collect()),
            reacts_second: select(named().map(|pair| pair[1]).collect()),
            reacts_alone: select(named().filter(|[a, b]| a == b).map(|pair| pair[0]).collect()),
        };
        for (bit, (_, selector)) in (FIRST_SET..).zip(is.named()) {
            for (id, entry) in (0..=u8::MAX).zip(&mut entries[..count]) {
                entry.flags |= u32::from(selector.contains(id)) << bit;
            }
        }
        let bits = ranks.len().next_power_of_two().trailing_zeros();
        let rank_bits: Vec<_> = (0..bits).map(|bit| those(&|m| rank(m) >> bit & 1 != 0)).collect();
        let quads: Vec<_> =
            (0..count.div_ceil(4)).map(|group| traits::Quad::new(&is, &rank_bits, group)).collect();
        Self {
            entries,
            thermals: Thermal::table(materials),
            has_heat: materials.has_heat(),
            outcomes: Outcomes::new(materials),
            count,
            is,
            rank_bits,
            channels,
            quads,
            flammable,
            fire,
            ages,
            floats,
            settles: materials.matching(|m| m.settles_to.is_some()),
            carriers: crate::layout::parts::carriers(materials),
            plug: materials.statics().iter().next().map_or(0, |id| id.0.into()),
            textures: materials.iter().map(|(_, m)| m.texture.clone()).collect(),
        }
    }

    /// Whether its materials fall into the same sets as the classic ones. Shaders then have those sets as
    /// formulas, and leave out what the classic materials lack. All other shaders look materials up.
    pub fn is_classic(&self) -> bool {
        static CLASSIC: LazyLock<Rules> = LazyLock::new(|| Rules::new(&Materials::classic()));
        let is_plain = |entry: &Entry| entry.pace == random::CERTAIN && !entry.is(EXPLODES);
        (self.count, &self.is, &self.rank_bits) == (CLASSIC.count, &CLASSIC.is, &CLASSIC.rank_bits)
            && self.entries[..self.count].iter().all(is_plain)
            && !self.has_heat
    }

    /// Whether a world can go over to these rules from `old` ones with its cells, buffers and shaders as they are.
    /// Both must give a material the same id.
    pub fn can_follow(&self, old: &Self) -> bool {
        // These decide what a cell carries, and where it can be.
        let nature = |rules: &Self, id: usize| {
            let flags = rules.entries[id].flags & (STATIC | FLUID | TRACKED | FLIES | AGES);
            (flags, rules.settles.contains(MaterialId(id as u8)))
        };
        let shape = |rules: &Self| (Layout::is_wide(rules.count), rules.plug, rules.is_classic());
        self.count >= old.count
            && self.channels.len() >= old.channels.len()
            && shape(self) == shape(old)
            && (0..old.count).all(|id| nature(self, id) == nature(old, id))
            && self.has_textures_of(old)
    }

    fn has_textures_of(&self, other: &Self) -> bool {
        let textures = |rules: &Self| -> Vec<_> {
            (0..).zip(&rules.textures).filter_map(|(id, one)| Some((id, one.clone()?))).collect()
        };
        textures(self) == textures(other)
    }

    pub fn has_tables_of(&self, other: &Self) -> bool {
        self.entries == other.entries
            && self.thermals == other.thermals
            && self.outcomes == other.outcomes
    }

    /// The colour of a cell of `id` that is made at a place.
    #[inline]
    pub fn dye(&self, id: u32, x: i32, y: i32) -> Color {
        self.textures[id as usize].as_ref().map_or(0, |texture| texture.at(x, y))
    }

    #[inline(always)]
    pub fn entry(&self, id: u32) -> &Entry {
        &self.entries[id as usize]
    }

    #[inline(always)]
    pub fn thermal(&self, id: u32) -> &Thermal {
        &self.thermals[id as usize]
    }

    /// The materials that have one of `flags`.
    pub fn flagged(&self, flags: u32) -> MaterialSet {
        (0..=u8::MAX).filter(|&id| self.entry(id.into()).is(flags)).map(MaterialId).collect()
    }

    /// A tile with none of these, and none nearby, cannot change.
    pub fn restless(&self) -> MaterialSet {
        let inert = self.flagged(STATIC) | MaterialId::AIR.into();
        let inert_pairs =
            self.outcomes.pairs.iter().filter(|pair| pair.iter().all(|&id| inert.contains(id)));
        let is_uneven = |id: &MaterialId| self.thermal(id.0.into()).is(TEMPERED | UNSTABLE);
        let uneven = MaterialSet::ALL.iter().filter(is_uneven).collect();
        !inert | self.ages | uneven | inert_pairs.map(|&[a, b]| a.max(b)).collect()
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Water's `Entry::heft`.
pub const WATER_HEFT: u32 = 16;

/// The density in flight of a material with this rank, in tenths: from half of water's to twice it.
fn heft(rank: u32) -> u32 {
    let water = Kind::Water.rank();
    (WATER_HEFT * rank * rank / (water * water)).clamp(WATER_HEFT / 2, 2 * WATER_HEFT)
}

/// Water's `Entry::density`.
pub const WATER_DENSITY: u32 = 128;
