//! Makes a world a host or a client, and passes their bytes.

use super::characters::{CharacterDef, create};
use super::status::Status;
use super::values::{CharacterId, Vec2, WorldId};
use crate::boundary::error::guard;
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, cleared, give, lend, list};
use crate::game::role::player_id;

/// What the other end has done.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NetEventKind {
    /// No event is waiting.
    None,
    /// On a host: a player has joined. Give it a character if it needs one.
    Joined,
    /// On a client: the world has been replaced with the host's, and may have another size.
    Loaded,
    /// The bytes are what the other end gave to `gfWorld_Send`. They may be anything, so check them.
    Message,
    /// A client's world is no longer the host's. The host sends it again by itself.
    Diverged,
}

/// One thing that the other end has done.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NetEvent {
    pub kind: NetEventKind,
    /// On a host, the player that it came from. On a client, the client's own number.
    pub player: u64,
}

/// Has a world take clients. Edit and step it as before.
///
/// The library opens no socket. Carry the packets on any reliable, ordered channel that keeps them apart.
/// A player is your number for a connection, and is below 2 to the power of 63.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Host(world: WorldId) -> Status {
    guard(|| world.with(|game| game.role.host(&mut game.world)))
}

/// Has a world ask to join a host, whose state then replaces its own. It needs the materials that the host started
/// with, but may have any size. Step it as often as the host does. It can be read and steered, but not edited.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Join(world: WorldId) -> Status {
    guard(|| world.with(|game| game.join()))
}

/// Takes in a packet. A client ignores `player`.
/// After `gfStatus_Network` or `gfStatus_Refused`, send the packets that are waiting and drop that connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_Receive(
    world: WorldId,
    player: u64,
    bytes: *const u8,
    size: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for a list as long as its count.
        let bytes = unsafe { list(bytes, size, "the packet") }?;
        world.with(|game| game.receive(player, bytes))
    })
}

/// The next packet to send, of up to 16 KiB. After each step, call it until there are no bytes.
/// On a host `player` says where the packet goes.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_NextPacket(
    world: WorldId,
    player: Out<u64>,
    bytes: Out<*const u8>,
    size: Out<usize>,
) -> Status {
    lend(bytes, size, || {
        let player = cleared(player)?;
        let (to, packet) = world.with(|game| game.next_packet())?.unwrap_or_default();
        player.write(to);
        Ok(packet)
    })
}

/// Sends up to 8 KiB of your own, such as a wish to dig or a score. A client ignores `player`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_Send(
    world: WorldId,
    player: u64,
    bytes: *const u8,
    size: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for a list as long as its count.
        let bytes = unsafe { list(bytes, size, "the message") }?;
        world.with(|game| game.role.send(player, bytes))
    })
}

/// The next event, with its bytes if it is a message. In each tick, call it until the kind is `gfNetEventKind_None`.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_NextNetEvent(
    world: WorldId,
    net_event: Out<NetEvent>,
    bytes: Out<*const u8>,
    size: Out<usize>,
) -> Status {
    lend(bytes, size, || {
        let out = cleared(net_event)?;
        let none = (NetEvent { kind: NetEventKind::None, player: 0 }, Vec::new());
        let (event, bytes) = world.with(|game| Ok(game.mail.events.pop_front()))?.unwrap_or(none);
        out.write(event);
        Ok(bytes)
    })
}

/// On a host, adds the character that a player steers.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_CreatePlayerCharacter(
    world: WorldId,
    player: u64,
    def: Option<&CharacterDef>,
    position: Vec2,
    character: Out<CharacterId>,
) -> Status {
    give(character, || create(world, Some(player_id(player)?), def, position))
}

/// On a host, forgets a player whose connection has ended, with its character and what was waiting to be sent to it.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_RemovePlayer(world: WorldId, player: u64) -> Status {
    guard(|| world.with(|game| game.remove_player(player)))
}
