//! What the game knows beside its cells and characters. The host sends it to its guests, and keeps it in saves.

use crate::{DVec2, Result, caves, tools::Tool};
use grainfall::World;
use grainfall::characters::{Character, Controls};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The players win once they have found them all.
pub const GEMS: [Gem; 3] = [
    Gem { plot: [2, 0], guard: "old_ice", lining: "moss", hint: "Melt the ice with the flame" },
    Gem { plot: [0, 2], guard: "granite", lining: "stone", hint: "Only a bomb breaks granite" },
    Gem { plot: [2, 4], guard: "lava", lining: "basalt", hint: "Scoop up the lava, or drain it" },
];

pub struct Gem {
    pub plot: [i32; 2],
    /// What it lies in, and what lines its cavern.
    pub guard: &'static str,
    pub lining: &'static str,
    pub hint: &'static str,
}

impl Gem {
    pub fn place(&self) -> DVec2 {
        caves::cavern(self.plot).to_point().into()
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub players: BTreeMap<u64, Player>,
    pub found: [bool; GEMS.len()],
    pub gold: u64,
}

impl State {
    pub fn is_won(&self) -> bool {
        !self.found.contains(&false)
    }

    pub fn is_lost(&self) -> bool {
        self.players.values().all(|player| player.health <= 0.0)
    }

    pub fn hidden_gems(&self) -> impl Iterator<Item = &'static Gem> {
        GEMS.iter().zip(self.found).filter(|(_, found)| !found).map(|(gem, _)| gem)
    }
}

/// Health and breath run from 0 to 1.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub input: Input,
    pub health: f32,
    pub breath: f32,
    /// What last hurt it, and in which tick.
    pub hurt: (String, u64),
    /// A liquid's name, and its mass.
    pub flask: (String, f64),
    /// The tick in which it can next use a tool.
    pub ready: u64,
}

impl Default for Player {
    fn default() -> Self {
        let flask = ("water".into(), crate::tools::FLASK_MASS);
        let (input, hurt, ready) = Default::default();
        Self { input, health: 1.0, breath: 1.0, hurt, flask, ready }
    }
}

/// What a player asks for, beside its character's controls.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub tool: Tool,
    pub using: bool,
    pub scooping: bool,
    pub retry: bool,
    /// From the character to the pointer, in cells.
    pub aim: [i16; 2],
}

impl Input {
    pub fn heading(&self) -> DVec2 {
        DVec2::from(self.aim.map(f64::from)).normalize_or(DVec2::X)
    }
}

/// One machine's part in a game, as its host or as a guest.
pub trait Session {
    fn tick(&mut self, controls: Controls, input: Input) -> Result;
    fn world(&mut self) -> &mut World;
    /// `None` until a guest has been sent the game.
    fn view(&self) -> Option<View<'_>>;
    /// Waits until the game is saved, if this machine keeps it.
    fn save(&mut self) -> Result {
        Ok(())
    }
}

/// All that a player can know.
pub struct View<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub me: Figure<'a>,
    pub everyone: Vec<Figure<'a>>,
}

#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub at: DVec2,
    pub character: &'a Character,
    pub player: &'a Player,
}

impl<'a> View<'a> {
    pub fn new(
        world: &'a World,
        state: &'a State,
        me: u64,
        find: impl Fn(u64) -> Option<(&'a Character, [f64; 2])>,
    ) -> Option<Self> {
        let figure = |id: &u64| {
            let (character, at) = find(*id)?;
            Some(Figure { at: at.into(), character, player: state.players.get(id)? })
        };
        let everyone = state.players.keys().filter_map(figure).collect();
        Some(Self { world, state, me: figure(&me)?, everyone })
    }

    /// With its distance.
    pub fn nearest_gem(&self) -> Option<(&'static Gem, f64)> {
        let all = self.state.hidden_gems().map(|gem| (gem, gem.place().distance(self.me.at)));
        all.min_by_key(|(_, distance)| *distance as u64)
    }
}
