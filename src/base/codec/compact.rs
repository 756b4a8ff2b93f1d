//! Short forms of values, for edits and messages: numbers of varying length, and packed records.

use super::bytes::{Decoded, Field, Reader, Writer, invalid};

impl Writer {
    /// LEB128: seven bits to a byte, from the lowest.
    pub fn varint(&mut self, value: impl Into<u64>) -> &mut Self {
        let mut rest = value.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.put(&(rest as u8))
    }

    /// Zigzag: 0, −1, 1 and so on are the varints 0, 1, 2.
    pub fn signed(&mut self, value: impl Into<i64>) -> &mut Self {
        let value = value.into();
        self.varint((value << 1 ^ value >> 63) as u64)
    }

    /// A value in the form that it has in a save, deflated, after its length. Returns its unpacked length.
    pub fn packed(&mut self, value: &impl Field) -> usize {
        let mut plain = Self::default();
        let packed = miniz_oxide::deflate::compress_to_vec(&plain.put(value).0, 3);
        self.varint(packed.len() as u64).0.extend(packed);
        plain.0.len()
    }
}

fn narrowed<T: TryFrom<W>, W: Copy + std::fmt::Display>(value: W) -> Decoded<T> {
    T::try_from(value)
        .or_else(|_| invalid(format!("the number {value} is too large for its place")))
}

impl Reader<'_> {
    pub fn varint<T: TryFrom<u64>>(&mut self) -> Decoded<T> {
        let mut value = 0u128;
        for shift in (0..70).step_by(7) {
            let byte = self.get::<u8>()?;
            value |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return narrowed(narrowed::<u64, _>(value)?);
            }
        }
        invalid("a number has more than ten bytes")
    }

    pub fn signed<T: TryFrom<i64>>(&mut self) -> Decoded<T> {
        let zigzag = self.varint::<u64>()?;
        narrowed((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    pub fn packed<T: Field>(&mut self) -> Decoded<T> {
        let (length, budget) = (self.varint()?, self.budget);
        let mut inner = Reader::new(self.bytes(length)?, false);
        inner.budget = budget;
        let value = inner.get()?;
        inner.finish()?;
        self.budget = inner.budget;
        Ok(value)
    }
}
