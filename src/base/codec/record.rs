//! Records: values that each follow their name, so that a later release can add more.

use super::bytes::{Decoded, Reader, Writer, invalid};

impl Writer {
    /// Writes the name of a section, a property, a part or a kind.
    pub fn tag(&mut self, tag: &'static str) -> &mut Self {
        self.put(&(tag.len() as u8)).0.extend(tag.as_bytes());
        self
    }

    /// Ends a record, or any other run of tags.
    pub fn end(&mut self) {
        self.tag("");
    }
}

impl Reader<'_> {
    pub fn tag(&mut self) -> Decoded<String> {
        let length = self.get::<u8>()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into())
    }

    /// Reads tags up to their end, and has `read` take what follows each. It must refuse a tag that
    /// it does not know, which with the refusal of a repeat bounds how many there can be.
    pub fn tagged(
        &mut self,
        mut read: impl FnMut(&str, &mut Self) -> Decoded<()>,
    ) -> Decoded<Vec<String>> {
        let mut seen = Vec::new();
        loop {
            let tag = self.tag()?;
            if tag.is_empty() {
                return Ok(seen);
            }
            if seen.contains(&tag) {
                return invalid(format!("it has \"{tag}\" twice in one place"));
            }
            read(&tag, self)?;
            seen.push(tag);
        }
    }
}

/// Nothing is skipped, since a world without it would not be the one that was saved.
pub fn unknown<T>(what: &str, tag: &str) -> Decoded<T> {
    invalid(format!(
        "it has the {what} \"{tag}\", which this release does not know; \
         open it with a newer grainfall"
    ))
}

pub fn missing<T>(what: &str, tag: &str) -> Decoded<T> {
    invalid(format!("it lacks the {what} \"{tag}\""))
}

/// Writes fields, already bound to their names, as a record. One that has a default is left out
/// when it holds that, so that older releases open whatever does not use it.
macro_rules! put_fields {
    ($out:ident, $($field:ident $(= $default:expr)?),*) => {{
        $(if true $(&& *$field != $default)? {
            $out.tag(stringify!($field)).put($field);
        })*
        $out.end();
    }};
}

/// Reads a record, and binds each field to its name.
macro_rules! get_fields {
    ($from:ident, $what:expr, $($field:ident $(= $default:expr)?),*) => {
        let what = concat!($what, " property");
        $(let mut $field = None;)*
        $from.tagged(|tag, _from| match tag {
            $(stringify!($field) => _from.get().map(|value| $field = Some(value)),)*
            _ => $crate::base::codec::record::unknown(what, tag),
        })?;
        $(let Some($field) = $field$(.or(Some($default)))? else {
            return $crate::base::codec::record::missing(what, stringify!($field));
        };)*
    };
}

/// Stores a struct as a record of all its fields, under their names. A field added to the struct
/// stops this from compiling; list it with the default that earlier saves stand for.
macro_rules! record {
    ($what:literal, $name:ident { $($field:ident $(= $default:expr)?),* $(,)? }) => {
        impl $crate::base::codec::bytes::Field for $name {
            fn put(&self, out: &mut Writer) {
                let Self { $($field),* } = self;
                put_fields!(out, $($field $(= $default)?),*);
            }

            fn get(from: &mut Reader<'_>) -> Decoded<Self> {
                get_fields!(from, $what, $($field $(= $default)?),*);
                Ok(Self { $($field),* })
            }
        }
    };
}

/// Stores an enum as a tag for its variant, and then a record of that variant's fields. Each row
/// has the tag, the fields as for [`record`], and the variant made of them.
macro_rules! kinds {
    ($what:literal, $name:ident {
        $($tag:literal { $($field:ident $(= $default:expr)?),* } => $variant:ident $made:tt),* $(,)?
    }) => {
        impl $crate::base::codec::bytes::Field for $name {
            fn put(&self, out: &mut Writer) {
                match self {
                    $(Self::$variant $made => {
                        out.tag($tag);
                        put_fields!(out, $($field $(= $default)?),*);
                    })*
                }
            }

            fn get(from: &mut Reader<'_>) -> Decoded<Self> {
                match from.tag()?.as_str() {
                    $($tag => {
                        get_fields!(from, $tag, $($field $(= $default)?),*);
                        Ok(Self::$variant $made)
                    })*
                    tag => $crate::base::codec::record::unknown($what, tag),
                }
            }
        }
    };
}
