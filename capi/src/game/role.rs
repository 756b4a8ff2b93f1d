//! Who steps a world, and so who holds its characters.

use crate::boundary::error::{Failure, Result, invalid, wrong_state};
use grainfall::World;
use grainfall::characters::{Character, Controls};
use grainfall::net::{Client, Host, PlayerId};
use std::collections::BTreeMap;

/// Characters that belong to no player are numbered from here, and no such number is used twice.
pub const FIRST_UNPLAYED: u64 = 1 << 63;

pub type Characters = BTreeMap<PlayerId, Character>;

pub enum Role {
    Alone(Characters),
    Host(Box<Host>),
    /// With the controls of its own character.
    Client(Box<Client>, Controls),
}

pub fn player_id(number: u64) -> Result<PlayerId> {
    match number < FIRST_UNPLAYED {
        true => Ok(PlayerId(number)),
        false => Err(invalid(format!(
            "a player's number is {number}, but must be below {FIRST_UNPLAYED}"
        ))),
    }
}

pub fn alone() -> Failure {
    wrong_state("the world is neither a host nor a client; call gfWorld_Host or gfWorld_Join")
}

impl Role {
    pub fn characters(&self) -> &Characters {
        match self {
            Self::Alone(all) => all,
            Self::Host(host) => host.characters(),
            Self::Client(client, _) => client.characters(),
        }
    }

    pub fn characters_mut(&mut self) -> Result<&mut Characters> {
        match self {
            Self::Alone(all) => Ok(all),
            Self::Host(host) => Ok(host.characters_mut()),
            Self::Client(..) => {
                Err(wrong_state("a client leaves that to its host; send it a message"))
            }
        }
    }

    pub fn as_alone(&mut self) -> Result<&mut Characters> {
        let Self::Alone(all) = self else {
            return Err(wrong_state("the world is a host or a client already"));
        };
        Ok(all)
    }

    pub fn as_host(&mut self) -> Result<&mut Host> {
        let Self::Host(host) = self else { return Err(wrong_state("the world is not a host")) };
        Ok(host)
    }

    pub fn host(&mut self, world: &mut World) -> Result<()> {
        let all = std::mem::take(self.as_alone()?);
        let mut host = Box::new(Host::new(world));
        *host.characters_mut() = all;
        *self = Self::Host(host);
        Ok(())
    }

    pub fn send(&mut self, player: u64, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Alone(_) => Err(alone()),
            Self::Host(host) => Ok(host.send(PlayerId(player), bytes)?),
            Self::Client(client, _) => Ok(client.send(bytes)?),
        }
    }
}
