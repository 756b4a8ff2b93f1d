//! Damaged and random files are refused by name, or else load as worlds that run.
//! `GRAINFALL_FUZZ_ROUNDS` lengthens the fuzzing.

use super::saves::busy;
use super::{assert_mentions, assert_same, everything, fixture, scene};
use crate::harness::{Dice, Suite};
use grainfall::files::{self, Colors, FileError, Loaded};
use grainfall::{Materials, Snapshot, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_save_cut_at_any_length_or_changed_at_any_byte_is_refused,
        a_small_save_cannot_claim_a_huge_world,
        impossible_cells_are_refused,
        other_versions_are_told_apart,
        symbols_that_scenes_refuse_still_open,
        fuzzed_saves,
        fuzzed_scenes,
        fuzzed_pictures,
    );
}

/// The magic and the format's version come before the packed body, and the checksum after it.
const HEAD: usize = 12;

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// A save with its unpacked body changed, and its checksum put right.
pub fn forged(save: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = miniz_oxide::inflate::decompress_to_vec(&save[HEAD..save.len() - 8]).unwrap();
    change(&mut body);
    sealed([&save[..HEAD], &miniz_oxide::deflate::compress_to_vec(&body, 1)].concat())
}

fn decode(bytes: &[u8]) -> Result<Loaded, FileError> {
    files::decode(bytes, "slot.grain".as_ref())
}

fn a_save_cut_at_any_length_or_changed_at_any_byte_is_refused() {
    let whole = files::encode(&busy());
    let refused = |bytes: &[u8]| assert_mentions(decode(bytes).unwrap_err(), &["slot.grain"]);
    for at in 0..whole.len() {
        refused(&whole[..at]);
        for flip in [1, 0x80, 0xff] {
            let mut changed = whole.clone();
            changed[at] ^= flip;
            refused(&changed);
        }
    }
    refused(&[&whole[..], &[0]].concat());
}

fn a_small_save_cannot_claim_a_huge_world() {
    let small = files::encode(&scene("map = '.'"));
    let claim = |side: u32| {
        let sides = [side.to_le_bytes(); 2];
        decode(&forged(&small, |body| body[4..12].copy_from_slice(sides.as_flattened())))
            .unwrap_err()
    };
    assert_mentions(claim(u32::MAX), &["4294967295", "32768"]);
    assert_mentions(claim(32_768), &["268435456"]);
    assert_mentions(claim(16_384), &["end too soon"]);
    let edits = forged(&small, |body| *body.last_mut().unwrap() = 1);
    assert_mentions(decode(&edits).unwrap_err(), &["16777216 edits", "1048576"]);
}

fn impossible_cells_are_refused() {
    // The one cell is its id, flow source, timer and mass, and two empty lists follow it.
    let text = "map = 'w'\n[materials.water]\nmass_tracked = true\nlifetime = 5";
    let save = files::encode(&scene(text));
    let with = |cell: [u8; 6]| {
        decode(&forged(&save, |body| drop(body.splice(body.len() - 14..body.len() - 8, cell))))
    };
    let cell = with([4, 2, 4, 0, 0, 8]).unwrap().snapshot.bitmap.cell((0, 0));
    let right = Some(grainfall::Side::Right);
    assert_eq!((cell.flow_source, cell.timer, cell.mass.to_f32()), (right, 4, 0.5));
    assert_mentions(with([8, 2, 4, 0, 0, 8]).unwrap_err(), &["(0, 0)", "unregistered"]);
    assert_mentions(with([4, 3, 4, 0, 0, 8]).unwrap_err(), &["flow source"]);
    assert_mentions(with([4, 2, 5, 0, 0, 8]).unwrap_err(), &["timer"]);
    assert_mentions(with([4, 2, 4, 0, 0, 0]).unwrap_err(), &["no mass"]);
    assert_mentions(with([4, 2, 4, 0, 0, 17]).unwrap_err(), &["1.02"]);
    assert_mentions(decode(&forged(&save, |body| body.push(0))).unwrap_err(), &["past their end"]);
}

fn other_versions_are_told_apart() {
    let save = files::encode(&busy());
    let older = decode(&forged(&save, |body| body[0] = 0)).unwrap();
    assert_same(&older.snapshot, &busy());
    assert_mentions(older.notice().unwrap(), &["rules version 0", "may differ"]);
    let mut newer = save[..save.len() - 8].to_vec();
    newer[8] = 2;
    assert_mentions(decode(&sealed(newer)).unwrap_err(), &["format version 2", "newer"]);
}

fn symbols_that_scenes_refuse_still_open() {
    let save = std::fs::read(fixture("version-1.grain")).unwrap();
    for symbol in ['?', '\u{200b}'] {
        let odd = forged(&save, |body| {
            let at = body.windows(5).position(|bytes| bytes == b"\x01~\0\0\0").unwrap();
            body[at + 1..at + 5].copy_from_slice(&u32::from(symbol).to_le_bytes());
        });
        let opened = decode(&odd).unwrap().snapshot;
        let materials = opened.bitmap.materials();
        assert_eq!(materials.get(materials.id("smoke").unwrap()).unwrap().symbol, Some(symbol));
        assert_same(&decode(&files::encode(&opened)).unwrap().snapshot, &opened);
    }
}

fn mangle(bytes: &mut Vec<u8>, dice: &mut Dice) {
    for _ in 0..dice.within(1..4) {
        let at = dice.within(0..bytes.len() as i32) as usize;
        let end = bytes.len().min(at + dice.within(1..5) as usize);
        match dice.within(0..8) {
            0 => drop(bytes.drain(at..end)),
            1 => bytes.insert(at, dice.next() as u8),
            2 => bytes[at..end].fill(*dice.pick(&[0, 0x7f, 0x80, 0xff])),
            3 => bytes[at] = dice.next() as u8,
            _ => bytes[at] ^= 1 << dice.within(0..3),
        }
    }
}

/// Whatever loads must run, and save again. Both outcomes must be seen.
fn fuzz(name: &str, mut load: impl FnMut(&mut Dice) -> Result<Snapshot, FileError>) {
    let rounds = std::env::var("GRAINFALL_FUZZ_ROUNDS").map_or(600, |n| n.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..rounds {
        let round = std::panic::AssertUnwindSafe(|| match load(&mut Dice(seed)) {
            Err(error) => assert_mentions(error, &[name]),
            Ok(start) => {
                loaded += 1;
                let small = start.bitmap.grid().bounds().cells().nth(10_000).is_none();
                let mut world = World::on_cpu(start).unwrap();
                if small {
                    world.step(None, 60).unwrap();
                    let end = world.wait_snapshot().unwrap();
                    assert_same(&decode(&files::encode(&end)).unwrap().snapshot, &end);
                }
            }
        });
        assert!(std::panic::catch_unwind(round).is_ok(), "with seed {seed}");
    }
    assert!(0 < loaded && loaded < rounds, "{loaded} of {rounds} loaded");
}

fn fuzzed_saves() {
    let save = files::encode(&busy());
    fuzz("slot.grain", |dice| {
        let bytes = if dice.one_in(5) {
            let mut packed = save[..save.len() - 8].to_vec();
            mangle(&mut packed, dice);
            sealed(packed)
        } else {
            forged(&save, |body| mangle(body, dice))
        };
        decode(&bytes).map(|loaded| loaded.snapshot)
    });
}

fn fuzzed_scenes() {
    const VALUES: &str = "0 1 -1 2 16 17 255 256 2000 -1000000000 1000000000 2147483648 0.0 -0.0 0.1 \
        9223372036854775807 -9223372036854775808 1e-300 1e300 25.5 nan inf true false [] {} [[]] '' \
        'é' '#' 'air' 'fire' 'sand' 'water' 'gas' 'static' 'smoke' 1979-05-27";
    let (clean, values) = (everything(), VALUES.split(' ').collect::<Vec<_>>());
    fuzz("fuzz.toml", |dice| {
        let mut lines: Vec<String> = clean.lines().map(String::from).collect();
        for _ in 0..dice.within(1..3) {
            let [at, other] = [0; 2].map(|_| dice.within(0..lines.len() as i32) as usize);
            let starts: Vec<_> = lines[at].match_indices([' ', '[']).map(|(i, _)| i + 1).collect();
            if starts.is_empty() || dice.one_in(4) {
                lines[at] = lines[other].clone();
                continue;
            }
            let (line, start) = (&mut lines[at], *dice.pick(&starts));
            let end = line[start..].find([',', ']']).map_or(line.len(), |length| start + length);
            line.replace_range(start..end, dice.pick::<&str>(&values));
        }
        let mut bytes = lines.join("\n").into_bytes();
        if dice.one_in(4) {
            mangle(&mut bytes, dice);
        }
        files::parse_scene(&String::from_utf8_lossy(&bytes), "fuzz.toml".as_ref())
    });
}

fn fuzzed_pictures() {
    let names = ["palette", "grey2", "rgba16", "grey16-interlaced"];
    let samples = names.map(|name| std::fs::read(fixture(&format!("level-{name}.png"))).unwrap());
    fuzz("fuzz.png", |dice| {
        // The chunks are written out again, so that their checksums hold.
        let (sample, mut bytes) = (dice.pick(&samples), Vec::new());
        let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
        let mut rest = &sample[8..];
        while let Some((&[a, b, c, d, kind @ ..], after)) = rest.split_first_chunk::<8>() {
            let mut data = after[..u32::from_be_bytes([a, b, c, d]) as usize].to_vec();
            rest = &after[data.len() + 4..];
            if !data.is_empty() && dice.one_in(3) {
                let at = dice.within(0..data.len() as i32) as usize;
                data[at] ^= 1 << dice.within(0..8);
            }
            writer.write_chunk(png::chunk::ChunkType(kind), &data).unwrap();
        }
        drop(writer);
        // The encoder's own header.
        bytes.drain(8..33);
        files::parse_png(&bytes, "fuzz.png".as_ref(), &Materials::default(), Colors::Nearest)
            .map(Snapshot::from)
    });
}
