//! What can go wrong between a host and a client.

use super::PlayerId;
use crate::base::codec::bytes::Invalid;

/// Why a packet or a call was refused. After an error from a `receive`, drop that connection; a host carries on with
/// the others.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// A packet is not what was sent, or makes no sense.
    #[error("a packet cannot be read: {0}")]
    Damaged(String),
    /// Something is past one of the limits in [`net`](crate::net).
    #[error("{what} is {size}, but the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// Its count.
        size: usize,
        /// The most that is allowed.
        limit: usize,
    },
    /// A message came when it could not have been sent.
    #[error("a message is out of turn: {0}")]
    OutOfTurn(&'static str),
    /// The client cannot play with the host. Both ends get this error.
    #[error("the client cannot join: {0}")]
    Refused(Mismatch),
    /// No such client has joined.
    #[error("there is no player {}", .0.0)]
    NoSuchPlayer(PlayerId),
    /// A socket of `net::udp` has failed, or the other end has gone.
    #[error("there is no connection: {0}")]
    Connection(String),
    /// The world has failed.
    #[error(transparent)]
    World(#[from] crate::Error),
}

/// What keeps a client from a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// They have other versions of the protocol.
    #[error("the host speaks version {host} of the protocol, and the client {client}")]
    #[non_exhaustive]
    Protocol {
        /// The host's.
        host: u32,
        /// The client's.
        client: u32,
    },
    /// They have other [`RULES_VERSION`](crate::RULES_VERSION)s.
    #[error("the host runs version {host} of grainfall's rules, and the client {client}")]
    #[non_exhaustive]
    Rules {
        /// The host's.
        host: u32,
        /// The client's.
        client: u32,
    },
    /// The client's materials or reactions are not those that the host started with.
    #[error("the host started with other materials or reactions than the client's")]
    Materials,
    /// The host has [`MAX_PLAYERS`](super::MAX_PLAYERS) already.
    #[error("the host is full")]
    Full,
}

impl From<Invalid> for NetError {
    fn from(why: Invalid) -> Self {
        Self::Damaged(why.0)
    }
}

pub fn check_size(what: &'static str, size: usize, limit: usize) -> Result<(), NetError> {
    if size <= limit { Ok(()) } else { Err(NetError::TooLarge { what, size, limit }) }
}
