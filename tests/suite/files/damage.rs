//! Damaged and random files are refused by name, or else load as worlds that run.
//! `GRAINFALL_FUZZ_ROUNDS` lengthens the fuzzing.

use super::saves::busy;
use super::{assert_mentions, assert_same, everything, fixture, flight, scene};
use crate::harness::{Dice, Suite};
use grainfall::files::{self, Colors, FileError, Loaded};
use grainfall::{Materials, Snapshot, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_save_cut_at_any_length_or_changed_at_any_byte_is_refused,
        a_small_save_cannot_claim_a_huge_world,
        a_small_save_cannot_claim_long_lists,
        impossible_cells_are_refused,
        what_is_unknown_is_refused_by_name,
        what_is_missing_or_repeated_is_refused,
        other_versions_are_told_apart,
        symbols_that_scenes_refuse_still_open,
        fuzzed_saves,
        fuzzed_saves_of_version_1,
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

pub fn decode(bytes: &[u8]) -> Result<Loaded, FileError> {
    files::decode(bytes, "slot.grain".as_ref())
}

/// Where `part` first is in `body`.
pub fn find(body: &[u8], part: &[u8]) -> usize {
    body.windows(part.len()).position(|bytes| bytes == part).expect("it is not in the save")
}

pub fn tag(name: &str) -> Vec<u8> {
    [&[name.len() as u8], name.as_bytes()].concat()
}

/// A save with the first `old` bytes of its body replaced.
pub fn replaced(save: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    forged(save, |body| {
        let at = find(body, old);
        body.splice(at..at + old.len(), new.iter().copied());
    })
}

/// A save with another number after the first tag of that `name`.
pub fn with_number(save: &[u8], name: &str, number: u32) -> Vec<u8> {
    forged(save, |body| {
        let at = find(body, &tag(name)) + 1 + name.len();
        body[at..at + 4].copy_from_slice(&number.to_le_bytes());
    })
}

fn version_1() -> Vec<u8> {
    std::fs::read(fixture("version-1.grain")).unwrap()
}

#[track_caller]
pub fn refused(save: &[u8], words: &[&str]) {
    assert_mentions(decode(save).unwrap_err(), words);
}

fn a_save_cut_at_any_length_or_changed_at_any_byte_is_refused() {
    for whole in [files::encode(&busy()), version_1(), flight::released()] {
        for at in 0..whole.len() {
            refused(&whole[..at], &["slot.grain"]);
            for flip in [1, 0x80, 0xff] {
                let mut changed = whole.clone();
                changed[at] ^= flip;
                refused(&changed, &["slot.grain"]);
            }
        }
        refused(&[&whole[..], &[0]].concat(), &["slot.grain"]);
        refused(&forged(&whole, |body| body.push(0)), &["past their end"]);
    }
}

fn a_small_save_cannot_claim_a_huge_world() {
    let small = files::encode(&scene("map = '.'"));
    for (side, words) in [
        (u32::MAX, &["4294967295", "32768"][..]),
        (32_768, &["268435456"]),
        (16_384, &["end too soon"]),
    ] {
        refused(&with_number(&with_number(&small, "width", side), "height", side), words);
        let old = forged(&version_1(), |body| {
            body[4..12].copy_from_slice([side.to_le_bytes(); 2].as_flattened());
            // From the last reaction's chance on, which leaves no cells.
            let chances = body.windows(8).rposition(|bytes| bytes == 0.02f64.to_le_bytes());
            body.truncate(chances.unwrap() + 8);
        });
        refused(&old, words);
    }
}

fn a_small_save_cannot_claim_long_lists() {
    let save = std::fs::read(fixture("version-2.grain")).unwrap();
    for (name, limit) in [
        ("materials", "256"),
        ("name", "1024"),
        ("reactions", "32896"),
        ("lookouts", "200"),
        ("edits", "1048576"),
        ("corners", "4096"),
    ] {
        refused(&with_number(&save, name, 1 << 24), &["claims 16777216", limit]);
    }
    let stamp = |side: u32| [side, 2].map(u32::to_le_bytes).concat();
    let then = |side, after: &[u8]| [&stamp(side), after].concat();
    for (save, after) in [(save, &b"\x08material"[..]), (version_1(), b"\0\0\0\x0b")] {
        refused(&replaced(&save, &then(3, after), &then(1 << 24, after)), &["stamp", "4194304"]);
    }
    // The first edit follows their number, and runs from tick 23 to 60.
    let edits = |count: u32| [&count.to_le_bytes()[..], &23u64.to_le_bytes(), &[60]].concat();
    refused(&replaced(&version_1(), &edits(9), &edits(1 << 24)), &["16777216 edits", "1048576"]);
}

fn impossible_cells_are_refused() {
    // The one cell is its material, flow source, timer and mass, and the end of the sections follows.
    let text = "map = 'w'\n[materials.water]\nmass_tracked = true\nlifetime = 5";
    let save = files::encode(&scene(text));
    let with = |cell: [u8; 6]| {
        forged(&save, |body| drop(body.splice(body.len() - 7..body.len() - 1, cell)))
    };
    let cell = decode(&with([4, 2, 4, 0, 0, 8])).unwrap().snapshot.bitmap.cell((0, 0));
    let right = Some(grainfall::Side::Right);
    assert_eq!((cell.flow_source, cell.timer, cell.mass.to_f32()), (right, 4, 0.5));
    refused(&with([8, 2, 4, 0, 0, 8]), &["material of cell (0, 0) is 8", "0 to 7"]);
    refused(&with([4, 3, 4, 0, 0, 8]), &["flow_source", "0 to 2"]);
    // A lifetime can be shortened under a cell that is already older.
    assert_eq!(decode(&with([4, 2, 9, 0, 0, 8])).unwrap().snapshot.bitmap.cell((0, 0)).timer, 9);
    refused(&with([4, 2, 4, 0, 0, 0]), &["mass", "1 to 4178"]);
    refused(&with([4, 2, 4, 0, 0, 17]), &["mass", "1 to 4178"]);
}

fn what_is_unknown_is_refused_by_name() {
    let save = files::encode(&busy());
    for (known, what) in [
        ("edits", "section"),
        ("chunk_size", "world property"),
        ("flow_distance", "material property"),
        ("static", "kind of material"),
        ("between", "reaction property"),
        ("timer", "part of a cell"),
        ("ticks", "schedule property"),
        ("power", "edit property"),
        ("wake", "action"),
        ("if_air", "set_mass property"),
        ("polygon", "shape"),
        ("radius", "line property"),
    ] {
        let later = replaced(&save, &tag(known), &tag("novelty"));
        refused(&later, &[&format!("the {what} \"novelty\""), "newer grainfall"]);
    }
    let later = replaced(&save, b"\x02\0\0\0\x08material", b"\x02\0\0\0\x05smell");
    refused(&later, &["part of a stamp \"smell\""]);
}

fn what_is_missing_or_repeated_is_refused() {
    let save = files::encode(&scene("map = 's'"));
    let seed = [tag("seed"), vec![0; 8]].concat();
    refused(&replaced(&save, &seed, &[]), &["lacks", "\"seed\""]);
    refused(&replaced(&save, &seed, &seed.repeat(2)), &["\"seed\" twice"]);
    refused(&replaced(&save, &tag("material"), &[]), &["lacks", "\"material\""]);
    refused(&replaced(&save, &tag("cells"), &[0]), &["lacks", "\"cells\""]);
    let early = [tag("edits"), vec![0; 4], tag("cells")].concat();
    refused(&replaced(&save, &tag("cells"), &early), &["\"cells\" is out of order"]);
}

fn other_versions_are_told_apart() {
    let save = files::encode(&busy());
    let older = decode(&with_number(&save, "rules_version", 0)).unwrap();
    assert_same(&older.snapshot, &busy());
    assert_mentions(older.notice().unwrap(), &["rules version 0", "may differ"]);
    let mut newer = save[..save.len() - 8].to_vec();
    newer[8] = 4;
    refused(&sealed(newer), &["format version 4", "newer"]);
}

fn symbols_that_scenes_refuse_still_open() {
    let given = |symbol: char| [&[1][..], &u32::from(symbol).to_le_bytes()].concat();
    for symbol in ['?', '\u{200b}'] {
        let odd = replaced(&version_1(), &given('~'), &given(symbol));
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
pub fn fuzz(name: &str, mut load: impl FnMut(&mut Dice) -> Result<Snapshot, FileError>) {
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
                    // A scheduled edit may name a body that is not there.
                    let ran = world.step(None, 60);
                    assert!(
                        matches!(ran, Ok(()) | Err(grainfall::Error::EditRefused { .. })),
                        "{ran:?}"
                    );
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
    fuzz_save(&files::encode(&busy()));
}

fn fuzzed_saves_of_version_1() {
    fuzz_save(&version_1());
}

pub fn fuzz_save(save: &[u8]) {
    fuzz("slot.grain", |dice| {
        let bytes = if dice.one_in(5) {
            let mut packed = save[..save.len() - 8].to_vec();
            mangle(&mut packed, dice);
            sealed(packed)
        } else {
            forged(save, |body| mangle(body, dice))
        };
        decode(&bytes).map(|loaded| loaded.snapshot)
    });
}

fn fuzzed_scenes() {
    fuzz_scene(&everything());
}

pub fn fuzz_scene(clean: &str) {
    const VALUES: &str = "0 1 -1 2 16 17 255 256 2000 -1000000000 1000000000 2147483648 0.0 -0.0 0.1 \
        9223372036854775807 -9223372036854775808 1e-300 1e300 25.5 nan inf true false [] {} [[]] '' \
        'é' '#' 'air' 'fire' 'sand' 'water' 'gas' 'static' 'smoke' 1979-05-27";
    let values: Vec<_> = VALUES.split(' ').collect();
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
        files::parse_png(&bytes, "fuzz.png".as_ref(), &Materials::classic(), Colors::Nearest)
            .map(Snapshot::from)
    });
}
