//! The values that a save is made of, to and from little-endian bytes.

use crate::base::limits::MAX_EDIT_BYTES;
use crate::{CellPos, Error, Mass, MaterialId, Result};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

/// Why a save is refused.
pub struct Invalid(pub String);

impl From<Error> for Invalid {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

pub type Decoded<T> = Result<T, Invalid>;

pub fn invalid<T>(problem: impl Into<String>) -> Decoded<T> {
    Err(Invalid(problem.into()))
}

/// Reads one item of a list.
pub type Item<'a, T> = fn(&mut Reader<'a>) -> Decoded<T>;

/// Unpacks only as far as it is asked to, so that nonsense is refused before it takes up memory.
pub struct Reader<'a> {
    /// Whether a body's id takes two bytes, as it did before save format 3 and record format 2.
    pub short_ids: bool,
    packed: &'a [u8],
    /// `None` once all is unpacked.
    inflater: Option<Box<InflateState>>,
    /// How many more bytes it may unpack. Only edits have a limit.
    pub budget: usize,
    unpacked: Vec<u8>,
    /// How much of `unpacked` has been read.
    used: usize,
}

impl<'a> Reader<'a> {
    pub fn new(packed: &'a [u8], short_ids: bool) -> Self {
        let inflater = Some(InflateState::new_boxed(DataFormat::Raw));
        Self { short_ids, packed, inflater, budget: usize::MAX, unpacked: Vec::new(), used: 0 }
    }

    /// Reads bytes that are not packed.
    pub fn plain(unpacked: Vec<u8>, budget: usize) -> Self {
        Self { short_ids: false, packed: &[], inflater: None, budget, unpacked, used: 0 }
    }

    #[cfg(feature = "net")]
    pub fn is_at_end(&self) -> bool {
        self.inflater.is_none() && self.used == self.unpacked.len()
    }

    pub fn bytes(&mut self, count: usize) -> Decoded<&[u8]> {
        if self.unpacked.len() - self.used < count && !self.unpack(count)? {
            return invalid("its contents end too soon");
        }
        self.used += count;
        Ok(&self.unpacked[self.used - count..self.used])
    }

    /// Makes `count` bytes ready, or returns false.
    fn unpack(&mut self, count: usize) -> Decoded<bool> {
        const PIECE: usize = 1 << 15;
        self.unpacked.drain(..std::mem::take(&mut self.used));
        while self.unpacked.len() < count
            && let Some(inflater) = &mut self.inflater
        {
            let start = self.unpacked.len();
            self.unpacked.resize(start + PIECE, 0);
            let room = &mut self.unpacked[start..];
            let step = inflate(inflater, self.packed, room, MZFlush::None);
            self.packed = &self.packed[step.bytes_consumed..];
            self.unpacked.truncate(start + step.bytes_written);
            let Some(budget) = self.budget.checked_sub(step.bytes_written) else {
                return invalid(format!(
                    "it unpacks to more than the limit of {MAX_EDIT_BYTES} bytes"
                ));
            };
            self.budget = budget;
            match step.status {
                Ok(MZStatus::StreamEnd) => self.inflater = None,
                Ok(_) if step.bytes_consumed + step.bytes_written > 0 => {}
                _ => return invalid("its contents cannot be unpacked"),
            }
        }
        Ok(self.unpacked.len() >= count)
    }

    pub fn get<T: Field>(&mut self) -> Decoded<T> {
        T::get(self)
    }

    /// A count and that many items.
    pub fn list<T>(&mut self, what: &str, most: usize, item: Item<'a, T>) -> Decoded<Vec<T>> {
        let count = self.get::<u32>()?;
        if count as usize > most {
            return invalid(format!("it claims {count} {what}, but the limit is {most}"));
        }
        self.several(count as usize, item)
    }

    /// Memory grows with the items that are there, and not with the `count` that is claimed.
    pub fn several<T>(&mut self, count: usize, item: Item<'a, T>) -> Decoded<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }

    pub fn finish(&mut self) -> Decoded<()> {
        if self.unpack(1)? || !self.packed.is_empty() {
            return invalid("its contents go on past their end");
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn put(&mut self, value: &impl Field) -> &mut Self {
        value.put(self);
        self
    }

    pub fn list(&mut self, items: &[impl Field]) -> &mut Self {
        self.put(&(items.len() as u32));
        items.iter().fold(self, |out, item| out.put(item))
    }
}

/// Something with a fixed form in a save.
pub trait Field: Sized {
    fn put(&self, out: &mut Writer);
    fn get(from: &mut Reader<'_>) -> Decoded<Self>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Field for $number {
            fn put(&self, out: &mut Writer) {
                out.0.extend(self.to_le_bytes());
            }

            fn get(from: &mut Reader<'_>) -> Decoded<Self> {
                let bytes = from.bytes(size_of::<Self>())?;
                Ok(Self::from_le_bytes(std::array::from_fn(|i| bytes[i])))
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, i32, i64, f32, f64);

/// Stores a struct that will never grow as all of its fields, in the order given and without names.
macro_rules! fixed {
    ($name:ident { $($field:tt),* $(,)? }) => {
        impl Field for $name {
            fn put(&self, out: &mut Writer) {
                out$(.put(&self.$field))*;
            }

            fn get(from: &mut Reader<'_>) -> Decoded<Self> {
                Ok(Self { $($field: from.get()?),* })
            }
        }
    };
}
pub(crate) use fixed;

fixed!(CellPos { x, y });
fixed!(MaterialId { 0 });

impl Field for bool {
    fn put(&self, out: &mut Writer) {
        out.put(&u8::from(*self));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        match from.get::<u8>()? {
            flag @ 0..=1 => Ok(flag == 1),
            other => invalid(format!("a flag is {other}, not 0 or 1")),
        }
    }
}

impl Field for char {
    fn put(&self, out: &mut Writer) {
        out.put(&u32::from(*self));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        Self::from_u32(from.get()?).map_or_else(|| invalid("a symbol is not a character"), Ok)
    }
}

/// The bytes in a name. It bounds what a file can make the reader allocate.
pub const MAX_NAME_BYTES: usize = 1024;

impl Field for String {
    fn put(&self, out: &mut Writer) {
        out.list(self.as_bytes());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let bytes = from.list("bytes in a name", MAX_NAME_BYTES, Reader::get)?;
        Self::from_utf8(bytes).or_else(|_| invalid("a name is not UTF-8"))
    }
}

impl<T: Field> Field for Option<T> {
    fn put(&self, out: &mut Writer) {
        out.put(&self.is_some());
        if let Some(value) = self {
            out.put(value);
        }
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        from.get::<bool>()?.then(|| from.get()).transpose()
    }
}

impl<T: Field + Default, const N: usize> Field for [T; N] {
    fn put(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.put(out));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = from.get()?;
        }
        Ok(items)
    }
}

impl Field for Mass {
    fn put(&self, out: &mut Writer) {
        out.put(&self.0);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        match Self(from.get()?) {
            mass if mass <= Self::MAX => Ok(mass),
            mass => invalid(format!("a mass is {}, above 1.02", mass.to_f32())),
        }
    }
}
