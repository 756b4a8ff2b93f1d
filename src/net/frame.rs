//! A frame: what a host did before one tick, as a run of operations.
//!
//! Poses and characters are written as differences from those in earlier frames. A frame in which the world is copied
//! for a client has a `RESET` at the moment of the copy, so that client can start from there.

use super::PlayerId;
use super::messages::get_count;
use crate::base::codec::bytes::{Decoded, Reader, Writer, invalid};
use crate::base::error::check_range;
use crate::base::limits::{MAX_CHARACTERS, MAX_PENDING_EDITS};
use crate::characters::Character;
use crate::characters::words::Words;
use crate::files::edit_bytes::EditCoder;
use crate::{Checksum, Edit, ScheduledEdit};
use std::collections::BTreeMap;

const EDIT: u8 = 0;
const SCHEDULE: u8 = 1;
const RESET: u8 = 2;
const CHECK: u8 = 3;
const EXPECT: u8 = 4;
const CHARACTER: u8 = 5;
const LEAVE: u8 = 6;

/// What a client is to do.
pub enum Operation {
    Edit(Edit),
    Schedule(ScheduledEdit),
    /// Works out a checksum.
    Check,
    /// The host's checksum, which its GPU may have sent it some ticks after the `Check`.
    Expect(Checksum),
    /// A character is new or has changed, or is gone.
    Character(PlayerId, Option<Character>),
    ForgetCharacters,
    Run(u8),
}

/// Writes or reads frames, and keeps what the next one's differences are from.
#[derive(Default)]
pub struct FrameCoder {
    edits: EditCoder,
    /// A character is named by its place here, which takes one byte.
    characters: Vec<(PlayerId, Words)>,
}

impl FrameCoder {
    /// This and `put_scheduled` return how many bytes a client will have to unpack.
    pub fn put_edit(&mut self, edit: &Edit, out: &mut Writer) -> usize {
        self.edits.put(edit, out.put(&EDIT))
    }

    pub fn put_scheduled(
        &mut self,
        ScheduledEdit { edit, ticks }: &ScheduledEdit,
        out: &mut Writer,
    ) -> usize {
        self.edits.put(edit, out.put(&SCHEDULE).varint(ticks.start).varint(ticks.end))
    }

    pub fn put_reset(&mut self, out: &mut Writer) {
        *self = Self::default();
        out.put(&RESET);
    }

    pub fn put_check(out: &mut Writer) {
        out.put(&CHECK);
    }

    pub fn put_expected(sum: Checksum, out: &mut Writer) {
        out.put(&EXPECT).varint(sum.tick).put(&sum.value);
    }

    /// Writes nothing of those that have not changed.
    pub fn put_characters(&mut self, all: &BTreeMap<PlayerId, Character>, out: &mut Writer) {
        while let Some(place) = self.characters.iter().position(|(id, _)| !all.contains_key(id)) {
            self.characters.remove(place);
            out.put(&LEAVE).varint(place as u64);
        }
        for (&id, character) in all {
            let (words, known) =
                (character.to_words(), self.characters.iter().position(|one| one.0 == id));
            let place = known.unwrap_or(self.characters.len());
            self.characters.extend(known.is_none().then_some((id, Words::default())));
            let old = std::mem::replace(&mut self.characters[place].1, words);
            let changed = || (0..words.len()).filter(|&k| words[k] != old[k]);
            if words != old {
                out.put(&CHARACTER).varint(place as u64);
                known.is_none().then(|| out.varint(id.0));
                out.varint(changed().map(|k| 1u32 << k).sum::<u32>());
                changed().for_each(|k| _ = out.signed(words[k] - old[k]));
            }
        }
    }

    /// Reads the rest of a frame, and ends it with its tick.
    pub fn get(&mut self, from: &mut Reader<'_>) -> Decoded<Vec<Operation>> {
        let mut all = Vec::new();
        while !from.is_at_end() {
            check_range(
                "the number of operations in a frame",
                all.len(),
                0..=2 * MAX_PENDING_EDITS,
            )?;
            all.push(match from.get()? {
                EDIT => Operation::Edit(self.edits.get(from)?),
                SCHEDULE => {
                    let ticks = from.varint()?..from.varint()?;
                    Operation::Schedule(ScheduledEdit::new(self.edits.get(from)?, ticks))
                }
                RESET => {
                    *self = Self::default();
                    Operation::ForgetCharacters
                }
                CHECK => Operation::Check,
                EXPECT => Operation::Expect(Checksum { tick: from.varint()?, value: from.get()? }),
                CHARACTER => self.get_character(from)?,
                LEAVE => match get_count(from)? {
                    place if place < self.characters.len() as u64 => {
                        Operation::Character(self.characters.remove(place as usize).0, None)
                    }
                    _ => return invalid("a character leaves that was never there"),
                },
                other => return invalid(format!("a frame has no operation {other}")),
            });
        }
        all.push(Operation::Run(1));
        Ok(all)
    }

    fn get_character(&mut self, from: &mut Reader<'_>) -> Decoded<Operation> {
        let place = from.varint()?;
        check_range(
            "a character's place",
            place,
            0..=self.characters.len().min(MAX_CHARACTERS - 1),
        )?;
        if place == self.characters.len() {
            self.characters.push((PlayerId(from.varint()?), Words::default()));
        }
        let ((id, words), changed) = (&mut self.characters[place], from.varint::<u32>()?);
        for k in (0..words.len()).filter(|k| changed >> k & 1 != 0) {
            words[k] = words[k].wrapping_add(from.signed()?);
        }
        Ok(Operation::Character(*id, Some(Character::from_words(*words)?)))
    }
}
