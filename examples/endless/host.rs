//! The machine that runs the game and keeps its saves. Playing alone is hosting with no guests.

use crate::state::{Input, Player, Session, State, View};
use crate::{Result, caves, level, rules, tools};
use grainfall::characters::{Character, Controls};
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::{Bodies, Terrain, rapier2d::prelude::PhysicsWorld};
use grainfall::endless::{Group, Store, Stream};
use grainfall::islands::Search;
use grainfall::net::{Host, HostEvent, PlayerId, udp::Server};
use grainfall::{CellPos, EditId, Gpu, Rect, World};
use std::collections::{BTreeMap, VecDeque};

/// The host's own player. It has the least id, so it leads.
const LEADER: PlayerId = PlayerId(0);
const TICKS_BETWEEN_SAVES: u64 = 30 * 60;

/// What a save holds beside the cells: the state, the leader's character, and the guests who are away.
type Notes = (State, Vec<u8>, Vec<Player>);

pub struct Game {
    world: World,
    stream: Stream,
    physics: (Bodies, PhysicsWorld),
    host: Host,
    server: Option<Server>,
    state: State,
    /// Each guest who joins takes over one of these.
    away: Vec<Player>,
    /// What each guest has asked for, and has yet to get.
    inputs: BTreeMap<u64, VecDeque<Input>>,
    /// Whose tool made each edit that has yet to report.
    reports: BTreeMap<EditId, u64>,
    /// Whether to wait for new ground, which makes a run repeat exactly.
    pub waits: bool,
}

impl Game {
    /// Carries on from the store's last save, if it has one.
    pub fn open(store: impl Store, server: Option<Server>, gpu: Option<&Gpu>) -> Result<Self> {
        let (stream, start) = Stream::open(store, caves::generate, &level::empty()?)?;
        let mut world = level::run(start, gpu)?;
        let materials = world.materials();
        let (mut state, mut away) = <(State, Vec<Player>)>::default();
        let mut leader = Character::new(rules::build(materials, true), rules::CAMP)?;
        if let Some(notes) = stream.notes() {
            let character;
            (state, character, away) = serde_json::from_slice::<Notes>(notes)
                .map_err(|_| "the store holds another game's save; name a new one with --store")?;
            leader = Character::from_bytes(&character)?;
            away.extend(state.players.split_off(&1).into_values());
        }
        state.players.entry(LEADER.0).or_default();

        // A move of the window brings a whole row of chunks, which the budget spreads over some ticks.
        let solid = materials.statics() & level::ground(materials);
        let colliders = Colliders::new().with_materials(solid).with_budget(4.try_into()?);
        let bodies = Bodies::new(Terrain::new(0.1)?.with_colliders(colliders))
            .with_loose_pieces(Search::new().with_reach(96));
        let (mut host, physics) = (Host::new(&mut world), (bodies, PhysicsWorld::new()));
        host.characters_mut().insert(LEADER, leader);
        let (inputs, reports, waits) = Default::default();
        Ok(Self { world, stream, physics, host, server, state, away, inputs, reports, waits })
    }

    fn notes(&self) -> Result<Vec<u8>> {
        let leader = self.host.characters()[&LEADER].to_bytes();
        Ok(serde_json::to_vec(&(&self.state, leader, &self.away))?)
    }

    fn hear_guests(&mut self) -> Result {
        let Some(server) = &mut self.server else { return Ok(()) };
        for (id, event) in server.receive(&mut self.host)? {
            match event {
                HostEvent::Joined => {
                    let beside = self.host.characters()[&LEADER].to_bytes();
                    self.host.characters_mut().insert(id, Character::from_bytes(&beside)?);
                    self.state.players.insert(id.0, self.away.pop().unwrap_or_default());
                }
                HostEvent::Message(bytes) => {
                    let inputs = self.inputs.entry(id.0).or_default();
                    // Only the newest counts, but for a press, which gets a tick however short it was.
                    inputs.retain(|input| input.using || input.retry);
                    inputs.truncate(1);
                    inputs.extend(serde_json::from_slice::<Input>(&bytes));
                }
                HostEvent::Left => self.away.extend(self.state.players.remove(&id.0)),
                _ => {}
            }
        }
        self.inputs.retain(|id, inputs| {
            let next = self.state.players.get_mut(id).zip(inputs.pop_front());
            next.map(|(player, input)| player.input = input).is_some()
        });
        Ok(())
    }

    /// Keeps the window around the players, and brings back any who stray too far for that.
    fn follow(&mut self) -> Result {
        let (world, characters) = (&mut self.world, self.host.characters_mut());
        let boxes = Vec::from_iter(characters.values().map(Character::bounds));
        let cells = boxes.iter().map(|area| CellPos::new(area.x, area.y));
        let group = Group::new(world.grid(), level::VIEW, characters.keys().copied().zip(cells));
        let leader = characters[&LEADER].position();
        for (_, stray) in characters.iter_mut().filter(|one| group.strays.contains(one.0)) {
            stray.set_position(leader)?;
        }
        let follow = if self.waits { Stream::wait_follow } else { Stream::follow };
        follow(&mut self.stream, world, group.center)?;
        // On a GPU, the tools find liquids only where the game watches.
        let reach = |area: &Rect| Rect::new(area.x - 48, area.y - 48, 104, 112);
        Ok(world.watch(&Vec::from_iter(boxes.iter().map(reach)))?)
    }
}

impl Session for Game {
    fn tick(&mut self, controls: Controls, input: Input) -> Result {
        let before = self.state.clone();
        self.hear_guests()?;
        self.host.characters_mut().entry(LEADER).and_modify(|leader| leader.controls = controls);
        self.state.players.entry(LEADER.0).and_modify(|leader| leader.input = input);
        self.follow()?;

        let Self { world, state, host, physics, .. } = self;
        for (id, character) in host.characters() {
            let player = state.players.entry(id.0).or_default();
            let edit = tools::wield(player, character.position().into(), world, physics)?;
            self.reports.extend(edit.map(|edit| (edit, id.0)));
        }
        physics.0.step(world, &mut physics.1)?;
        host.step(world)?;
        for report in world.take_removals() {
            let owner = self.reports.remove(&report.edit).and_then(|id| state.players.get_mut(&id));
            state.gold += owner.map_or(0, |player| tools::collect(player, &report, world));
        }
        rules::apply(state, host.characters_mut(), world)?;

        if let Some(server) = &mut self.server {
            if *state != before {
                host.broadcast(&serde_json::to_vec(state)?)?;
            }
            server.send(host);
        }
        if self.world.tick().is_multiple_of(TICKS_BETWEEN_SAVES) {
            let notes = self.notes()?;
            self.stream.save(&mut self.world, &notes)?;
        }
        Ok(())
    }

    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn view(&self) -> Option<View<'_>> {
        let find = |id| self.host.characters().get(&PlayerId(id)).map(|one| (one, one.position()));
        View::new(&self.world, &self.state, LEADER.0, find)
    }

    fn save(&mut self) -> Result {
        let notes = self.notes()?;
        Ok(self.stream.wait_save(&mut self.world, &notes)?)
    }
}
