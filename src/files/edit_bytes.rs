//! Edits as bytes. docs/formats.md describes them.
//!
//! What a game sends in every tick has a short form. All else is packed as a save has it, so a new kind of edit
//! needs nothing here.

use crate::base::codec::bytes::{Decoded, Reader, Writer, invalid};
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::{MAX_BODIES, MAX_EDIT_BYTES};
use crate::edit::Action;
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::pose::Pose;
use crate::sim::paint::shape::Form;
use crate::{CellPos, Edit, Error, MaterialSet, Rect, Result, Shape};
use std::collections::HashMap;

const VERSION: u8 = 1;

// An edit's first byte is its action, plus its shape times 16, plus this if any option follows.
const HAS_OPTIONS: u8 = 128;

const PACKED: u8 = 0;
const PAINT: u8 = 1;
const WAKE: u8 = 2;
const PUSH: u8 = 3;
const BLAST: u8 = 4;
const TAKE: u8 = 5;
const GIVE: u8 = 6;
const HEAT: u8 = 7;
const MOVE_BODIES: u8 = 8;
const ADD_WADER: u8 = 9;
const REMOVE_BODY: u8 = 10;

const RECT: u8 = 1;
const CIRCLE: u8 = 2;
const LINE: u8 = 3;

impl Edit {
    /// The edit as bytes, which later releases keep reading. A dig or a blast takes about ten. Materials go by their
    /// ids, so both ends need the same registry.
    ///
    /// ```
    /// use grainfall::{Edit, Shape};
    ///
    /// let dig = Edit::carve(Shape::circle((300, 200), 6), 50);
    /// assert_eq!(dig.to_bytes()?.len(), 10);
    /// assert_eq!(Edit::from_bytes(&dig.to_bytes()?)?, dig);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it holds more than [`MAX_EDIT_BYTES`] of cells or materials.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer(vec![VERSION]);
        let unpacked = EditCoder::default().put(self, &mut out);
        check_range("the number of bytes in an edit", unpacked, 0..=MAX_EDIT_BYTES).map(|()| out.0)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) made. The edit is checked against a world when it is applied.
    ///
    /// # Errors
    /// [`Error::UnreadableEdit`] if the bytes are no edit, are from a later release, or are past the limits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = |from: &mut Reader<'_>| match from.get()? {
            VERSION => EditCoder::default().get(from).and_then(|edit| from.finish().map(|()| edit)),
            other => invalid(format!(
                "it has format version {other}, but this release reads only {VERSION}"
            )),
        };
        read(&mut Reader::plain(bytes.into(), MAX_EDIT_BYTES))
            .map_err(|why| Error::UnreadableEdit(why.0))
    }
}

/// Writes or reads a run of edits. A body's pose is written as its difference from where the body would be had it
/// carried on as before, so a reader must be given every edit that its writer was.
#[derive(Default)]
pub struct EditCoder {
    /// Each body's last pose, and its step to that.
    poses: HashMap<BodyId, [[i64; 3]; 2]>,
}

/// Has `visit` take each option of an edit that is not at its default. The first is bit 0 of the mask.
macro_rules! with_options {
    ($visit:ident) => {
        $visit!(power, replaces, velocity, fill, salt, color, temperature, reported, stains)
    };
}

impl EditCoder {
    /// Returns how many bytes a reader will have to unpack.
    pub fn put(&mut self, edit: &Edit, out: &mut Writer) -> usize {
        let (head, plain) = (out.0.len(), Edit::wake(Rect::default()));
        let (kind, unpacked) = self.put_action(&edit.action, out.put(&0u8));
        let (mut mask, mut values, mut bits) = (0u32, Writer::default(), (0..).map(|bit| 1 << bit));
        macro_rules! put {
            ($($option:ident),*) => {
                // An option without a place here does not compile.
                let Edit { action: _, $($option),* } = edit;
                $(if let Some(bit) = bits.next().filter(|_| *$option != plain.$option) {
                    mask |= bit;
                    $option.put_short(&mut values);
                })*
            };
        }
        with_options!(put);
        out.0[head] = kind | if mask == 0 { 0 } else { HAS_OPTIONS };
        if mask != 0 {
            out.varint(mask).0.extend(values.0);
        }
        unpacked
    }

    pub fn get(&mut self, from: &mut Reader<'_>) -> Decoded<Edit> {
        let head = from.get::<u8>()?;
        let mut edit = Edit::new(self.get_action(head & !HAS_OPTIONS, from)?);
        let mut mask: u32 = if head & HAS_OPTIONS == 0 { 0 } else { from.varint()? };
        macro_rules! get {
            ($($option:ident),*) => {$(
                if mask & 1 != 0 {
                    edit.$option = Short::get_short(from)?;
                }
                mask >>= 1;
            )*};
        }
        with_options!(get);
        if mask == 0 {
            Ok(edit)
        } else {
            invalid("it has an option that this release does not know")
        }
    }

    fn put_action(&mut self, action: &Action, out: &mut Writer) -> (u8, usize) {
        let (kind, shape) = match action {
            Action::Paint { shape, material, mass: None } => {
                (PAINT, Some((shape, out.put(material))))
            }
            Action::Wake { shape } => (WAKE, Some((shape, out))),
            Action::Push { shape } => (PUSH, Some((shape, out))),
            Action::Take { shape, mass } => (TAKE, Some((shape, out.put(mass)))),
            Action::Give { shape, material, mass } => {
                (GIVE, Some((shape, out.put(material).put(mass))))
            }
            Action::Heat { shape, by } => (HEAT, Some((shape, out.put(by)))),
            Action::Blast { center, radius } => {
                put_point(*center, out).varint(*radius);
                (BLAST, None)
            }
            Action::Body(BodyEdit::Move(poses)) => {
                out.varint(poses.len() as u64);
                let mut last = 0;
                for &(body, pose) in poses.iter() {
                    self.put_pose(
                        body,
                        pose,
                        out.varint(body.0 - std::mem::replace(&mut last, body.0)),
                    );
                }
                (MOVE_BODIES, None)
            }
            &Action::Body(BodyEdit::AddWader { body, size: [width, height], pose }) => {
                self.put_pose(body, pose, out.varint(body.0).varint(width).varint(height));
                (ADD_WADER, None)
            }
            Action::Body(BodyEdit::Remove(body)) => {
                out.varint(body.0);
                (REMOVE_BODY, None)
            }
            _ => return (PACKED, out.packed(action)),
        };
        let (form, unpacked) = shape.map_or((0, 0), |(shape, out)| put_shape(shape, out));
        (kind | form << 4, unpacked)
    }

    fn get_action(&mut self, head: u8, from: &mut Reader<'_>) -> Decoded<Action> {
        let shape = |from: &mut Reader<'_>| get_shape(head >> 4, from);
        Ok(match head & 15 {
            PACKED => from.packed()?,
            PAINT => Action::Paint { material: from.get()?, mass: None, shape: shape(from)? },
            WAKE => Action::Wake { shape: shape(from)? },
            PUSH => Action::Push { shape: shape(from)? },
            TAKE => Action::Take { mass: from.get()?, shape: shape(from)? },
            GIVE => Action::Give { material: from.get()?, mass: from.get()?, shape: shape(from)? },
            HEAT => Action::Heat { by: from.get()?, shape: shape(from)? },
            BLAST => Action::Blast { center: get_point(from)?, radius: from.varint()? },
            MOVE_BODIES => {
                let (count, mut poses) = (from.varint::<u16>()?, Vec::<(BodyId, Pose)>::new());
                for _ in 0..count {
                    let (last, gap) = (poses.last().map(|one| one.0.0), from.varint::<u64>()?);
                    let Some(id) =
                        gap.checked_add(last.unwrap_or(0)).filter(|&id| Some(id) != last)
                    else {
                        return invalid("the bodies in a move are out of order");
                    };
                    poses.push((BodyId(id), self.get_pose(BodyId(id), from)?));
                }
                Action::Body(BodyEdit::Move(poses.into()))
            }
            ADD_WADER => {
                let (body, size) = (BodyId(from.varint()?), [from.varint()?, from.varint()?]);
                Action::Body(BodyEdit::AddWader { body, size, pose: self.get_pose(body, from)? })
            }
            REMOVE_BODY => Action::Body(BodyEdit::Remove(BodyId(from.varint()?))),
            other => {
                return invalid(format!(
                    "it has the action {other}, which this release does not know"
                ));
            }
        })
    }

    fn expected(&self, body: BodyId) -> [i64; 3] {
        let [last, step] = self.poses.get(&body).copied().unwrap_or_default();
        [0, 1, 2].map(|k| last[k].wrapping_add(step[k]))
    }

    fn note(&mut self, body: BodyId, pose: Pose) {
        // Most are then of bodies that are gone. Both ends forget at the same moment.
        if self.poses.len() > 2 * MAX_BODIES {
            self.poses.clear();
        }
        let now = [pose.at[0], pose.at[1], pose.turn.into()];
        let [last, _] = self.poses.get(&body).copied().unwrap_or([now; 2]);
        self.poses.insert(body, [now, [0, 1, 2].map(|k| now[k].wrapping_sub(last[k]))]);
    }

    fn put_pose(&mut self, body: BodyId, pose: Pose, out: &mut Writer) {
        let [x, y, turn] = self.expected(body);
        out.signed(pose.at[0].wrapping_sub(x)).signed(pose.at[1].wrapping_sub(y));
        out.signed(pose.turn.wrapping_sub(turn as u16) as i16);
        self.note(body, pose);
    }

    fn get_pose(&mut self, body: BodyId, from: &mut Reader<'_>) -> Decoded<Pose> {
        let [x, y, turn] = self.expected(body);
        let at = [x.wrapping_add(from.signed()?), y.wrapping_add(from.signed()?)];
        let pose = Pose { at, turn: (turn as u16).wrapping_add_signed(from.signed()?) };
        self.note(body, pose);
        Ok(pose)
    }
}

fn put_point(point: CellPos, out: &mut Writer) -> &mut Writer {
    out.signed(point.x).signed(point.y)
}

fn get_point(from: &mut Reader<'_>) -> Decoded<CellPos> {
    Ok(CellPos::new(from.signed()?, from.signed()?))
}

fn put_shape(shape: &Shape, out: &mut Writer) -> (u8, usize) {
    let (kind, last, out) = match shape.0 {
        Form::Rect(rect) => (RECT, rect.height, put_point(rect.corner(), out).varint(rect.width)),
        Form::Line { from, to, radius } if from == to => (CIRCLE, radius, put_point(from, out)),
        Form::Line { from, to, radius } => (LINE, radius, put_point(to, put_point(from, out))),
        _ => return (PACKED, out.packed(shape)),
    };
    out.varint(last);
    (kind, 0)
}

fn get_shape(kind: u8, from: &mut Reader<'_>) -> Decoded<Shape> {
    Ok(match kind {
        PACKED => from.packed()?,
        RECT => Rect::new(from.signed()?, from.signed()?, from.varint()?, from.varint()?).into(),
        CIRCLE => Shape::circle(get_point(from)?, from.varint()?),
        LINE => Shape::line(get_point(from)?, get_point(from)?, from.varint()?),
        other => {
            return invalid(format!("it has the shape {other}, which this release does not know"));
        }
    })
}

/// The form of an option that is not at its default.
trait Short: crate::base::codec::bytes::Field {
    fn put_short(&self, out: &mut Writer) {
        out.put(self);
    }

    fn get_short(from: &mut Reader<'_>) -> Decoded<Self> {
        from.get()
    }
}

impl Short for u8 {}
impl Short for u32 {}
impl Short for f64 {}
impl Short for bool {}
impl<T: crate::base::codec::bytes::Field> Short for Option<T> {}

/// A length, and its bytes up to the last that is not 0.
impl Short for MaterialSet {
    fn put_short(&self, out: &mut Writer) {
        let bytes = self.0.map(u32::to_le_bytes);
        let length =
            bytes.as_flattened().iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        out.put(&(length as u8)).0.extend(&bytes.as_flattened()[..length]);
    }

    fn get_short(from: &mut Reader<'_>) -> Decoded<Self> {
        let (length, mut bytes) = (usize::from(from.get::<u8>()?), [[0; 4]; 8]);
        check_range("the number of bytes in a set of materials", length, 0..=32)?;
        bytes.as_flattened_mut()[..length].copy_from_slice(from.bytes(length)?);
        Ok(Self(bytes.map(u32::from_le_bytes)))
    }
}
