//! What a host and a client do with peers that differ, and with packets that are wrong.

use super::bytes::{mutate, rounds};
use super::game::{Game, level, play_bot};
use super::session::hash;
use crate::files::assert_mentions;
use crate::harness::{Backend, Dice, Suite};
use grainfall::characters::Controls;
use grainfall::net::{
    Client, Host, MAX_MESSAGE_BYTES, MAX_PACKET_BYTES, MAX_PLAYERS, Mismatch, NetError, PlayerId,
};
use grainfall::{Bitmap, Grid, Materials, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        both_ends_are_told_why_a_client_cannot_join,
        a_packet_that_is_damaged_or_out_of_turn_is_refused,
        nothing_that_a_client_sends_changes_the_world,
        fuzzed_messages_are_refused_or_played,
    );
}

const ONE: PlayerId = PlayerId(1);

fn empty() -> World {
    Backend::Cpu.world(Bitmap::new(Grid::new(32, 32).unwrap(), Materials::default()))
}

fn unsealed(packet: &[u8]) -> Vec<u8> {
    packet[..packet.len() - 4].into()
}

/// A connection's packet with this number.
fn sealed(message: &[u8], to_client: bool, number: usize) -> Vec<u8> {
    let check =
        xxhash_rust::xxh3::xxh3_64_with_seed(message, u64::from(to_client) << 63 | number as u64);
    [message, &(check as u32).to_le_bytes()].concat()
}

fn hello(materials: &Materials) -> Vec<u8> {
    unsealed(&Client::new(materials).take_packets()[0])
}

fn both_ends_are_told_why_a_client_cannot_join() {
    let (mut host, usual) = (Host::new(&mut empty()), hello(&Materials::default()));
    let with = |at: usize| [&usual[..at], &[99], &usual[at + 1..]].concat();
    let mut refused = |hello: &[u8], words: &[&str]| {
        let error = host.receive(PlayerId(999), &sealed(hello, false, 0)).unwrap_err();
        let told =
            Client::new(&Materials::default()).receive(&host.take_packets()[0].1).unwrap_err();
        assert_eq!(told, error);
        assert_mentions(error, words);
    };
    refused(&with(1), &["protocol", "the client 99"]);
    refused(&with(2), &["rules", "the client 99"]);
    refused(&hello(&Materials::classic()), &["other materials"]);
    let joins =
        (0..=MAX_PLAYERS as u64).map(|id| host.receive(PlayerId(id), &sealed(&usual, false, 0)));
    assert_eq!(Vec::from_iter(joins.filter_map(Result::err)), [NetError::Refused(Mismatch::Full)]);
}

fn a_packet_that_is_damaged_or_out_of_turn_is_refused() {
    let mut world = empty();
    let (mut host, mut client) = (Host::new(&mut world), Client::new(world.materials()));
    [b"a", b"b"].into_iter().for_each(|bytes| client.send(bytes).unwrap());
    let packets = client.take_packets();
    assert_mentions(
        host.receive(ONE, &sealed(&unsealed(&packets[1]), false, 0)).unwrap_err(),
        &["first say hello"],
    );
    host.receive(ONE, &packets[0]).unwrap();
    for wrong in [&packets[0][..], &packets[2], &packets[1][1..], &[]] {
        assert_mentions(
            host.receive(ONE, wrong).unwrap_err(),
            &["damaged, repeated or out of order"],
        );
    }
    assert_mentions(
        host.receive(ONE, &[0; MAX_PACKET_BYTES + 1]).unwrap_err(),
        &["16385", "16384"],
    );
    for (number, (message, words)) in [
        (unsealed(&packets[0]), "hello twice"),
        (vec![1, 99, 0], "what it was not sent"),
        (vec![2, 0, 0, 0], "older than the last"),
        (vec![4; MAX_MESSAGE_BYTES + 2], "8192"),
        (vec![7], "no message of kind 7"),
    ]
    .into_iter()
    .enumerate()
    {
        assert_mentions(
            host.receive(ONE, &sealed(&message, false, number + 1)).unwrap_err(),
            &[words],
        );
    }
    assert!(client.send(&[0; MAX_MESSAGE_BYTES + 1]).is_err());
    assert_eq!(host.send(PlayerId(2), b""), Err(NetError::NoSuchPlayer(PlayerId(2))));

    client.receive(&sealed(&[7], true, 0)).unwrap();
    assert_mentions(
        client.update(&mut empty(), Controls::default()).unwrap_err(),
        &["before its world"],
    );
    let flood =
        (1..100).map(|number| client.receive(&sealed(&[6; MAX_PACKET_BYTES - 4], true, number)));
    assert_mentions(
        flood.filter_map(Result::err).next().unwrap(),
        &["yet to be played", "1048576"],
    );
}

/// The messages of a short game, to the host and to the client.
fn conversation() -> [Vec<Vec<u8>>; 2] {
    let (mut game, mut world) = (Game::new(Backend::Cpu.world(level().unwrap())).unwrap(), empty());
    let (mut client, mut up, mut down) =
        (Client::new(game.world.materials()), Vec::new(), Vec::new());
    for tick in 0..70 {
        for packet in client.take_packets() {
            game.receive(ONE, &packet).unwrap();
            up.push(unsealed(&packet));
        }
        game.tick().unwrap();
        for (_, packet) in game.host.take_packets() {
            client.receive(&packet).unwrap();
            down.push(unsealed(&packet));
        }
        let controls = play_bot(&mut client, tick).unwrap();
        client.update(&mut world, controls).unwrap();
    }
    [up, down]
}

fn nothing_that_a_client_sends_changes_the_world() {
    let ([up, down], mut dice, mut world) = (conversation(), Dice(2), empty());
    let (mut host, (_, before), mut accepted) = (Host::new(&mut world), hash(&mut world), 0);
    host.receive(ONE, &sealed(&hello(world.materials()), false, 0)).unwrap();
    for number in 1..4 * rounds() {
        let from = *dice.pick(&[&up, &up, &down]);
        let mut message = dice.pick(&from[1..]).clone();
        mutate(&mut dice, &mut message);
        accepted += usize::from(host.receive(ONE, &sealed(&message, false, number)).is_ok());
        host.step(&mut world).unwrap();
        host.take_packets();
    }
    assert!(accepted > rounds() / 2 && hash(&mut world).1 == before, "{accepted}");
}

fn fuzzed_messages_are_refused_or_played() {
    let ([_, down], mut dice, mut world, mut played) = (conversation(), Dice(3), empty(), 0);
    for _ in 0..rounds() / 20 {
        let (mut client, first) =
            (Client::new(world.materials()), dice.within(1..down.len() as i32) as usize);
        for (number, message) in down.iter().enumerate().take(first + 20) {
            let mut message = message.clone();
            (number >= first).then(|| mutate(&mut dice, &mut message));
            let received = client.receive(&sealed(&message, true, number));
            let outcome = received.and_then(|()| client.update(&mut world, Controls::default()));
            assert!(outcome.is_ok() || number >= first);
            played += usize::from(outcome.is_ok() && number >= first);
        }
    }
    assert!(played > rounds() / 30, "{played}");
}
