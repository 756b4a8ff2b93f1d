//! A machine that has joined a host. It runs none of the game's rules.

use crate::state::{Input, Session, State, View};
use crate::{Result, level};
use grainfall::characters::Controls;
use grainfall::net::{Client, ClientEvent, PlayerId, udp::Connection};
use grainfall::{Gpu, World};

pub struct Guest {
    world: World,
    client: Client,
    connection: Connection,
    state: State,
    sent: Input,
}

impl Guest {
    pub fn join(host: std::net::SocketAddr, gpu: Option<&Gpu>) -> Result<Self> {
        let world = level::run(level::empty()?, gpu)?;
        let (client, (state, sent)) = (Client::new(world.materials()), Default::default());
        Ok(Self { world, client, connection: Connection::open(host)?, state, sent })
    }
}

impl Session for Guest {
    fn tick(&mut self, controls: Controls, input: Input) -> Result {
        if std::mem::replace(&mut self.sent, input) != input {
            self.client.send(&serde_json::to_vec(&input)?)?;
        }
        for event in self.client.update(&mut self.world, controls)? {
            if let ClientEvent::Message(news) = event {
                self.state = serde_json::from_slice(&news)?;
            }
        }
        // The lamp follows the pointer at once, and not a round trip later.
        if let Some(me) = self.client.player().and_then(|id| self.state.players.get_mut(&id.0)) {
            me.input = input;
        }
        Ok(self.connection.exchange(&mut self.client)?)
    }

    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn view(&self) -> Option<View<'_>> {
        let client = &self.client;
        let find =
            |id| client.characters().get(&PlayerId(id)).zip(client.smoothed_position(PlayerId(id)));
        View::new(&self.world, &self.state, client.player()?.0, find)
    }
}
