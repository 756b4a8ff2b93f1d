//! TOML values that remember where they were typed, so that every complaint has a place.

use super::suggest;
use crate::Error;
use crate::base::error::{brief, within};
use std::fmt::Display;
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Something wrong with a scene.
pub struct Fault {
    /// In bytes. None when it is about the file as a whole.
    pub offset: Option<usize>,
    pub problem: String,
}

pub type Parsed<T> = Result<T, Fault>;

/// A key's value, or an item of its list.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub key: &'a str,
    node: &'a Spanned<DeValue<'a>>,
    source: &'a str,
}

impl<'a> Value<'a> {
    pub fn offset(self) -> usize {
        self.node.span().start
    }

    /// Its text in the file, with any quotes.
    pub fn raw(self) -> &'a str {
        self.source.get(self.node.span()).unwrap_or_default()
    }

    /// Its text in the file, on one line and cut short if it is long.
    pub fn typed(self) -> String {
        let words: Vec<_> = self.raw().lines().take(40).map(str::trim).collect();
        brief(&words.join(" "))
    }

    pub fn fault(self, problem: impl ToString) -> Fault {
        Fault { offset: Some(self.offset()), problem: problem.to_string() }
    }

    pub fn must_be(self, allowed: impl Display) -> Fault {
        let oddity = suggest::oddity(self.node.get_ref().as_str().unwrap_or_default(), "");
        self.fault(format!(
            "{} is {}, but must be {allowed}{oddity}",
            brief(self.key),
            self.typed()
        ))
    }

    /// The library's objection to this value, quoting the value as typed and not as parsed.
    pub fn refused(self, error: &Error) -> Fault {
        match error {
            Error::OutOfRange { what, allowed, .. } if *what == self.key => self.must_be(allowed),
            _ => self.fault(error),
        }
    }

    pub fn string(self) -> Parsed<&'a str> {
        self.node.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// What one of some words stands for, in any letter case.
    pub fn choice<T>(self, words: impl IntoIterator<Item = (&'static str, T)>) -> Parsed<T> {
        let (typed, mut others) = (self.string()?, Vec::new());
        for (word, meaning) in words {
            if word.eq_ignore_ascii_case(typed) {
                return Ok(meaning);
            }
            others.push(word);
        }
        let last = others.pop().unwrap_or_default();
        Err(self.must_be(format!("{} or {last}", others.join(", "))))
    }

    pub fn flag(self) -> Parsed<bool> {
        self.node.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn number(self) -> Parsed<f64> {
        let number = match self.node.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.whole().ok().map(|whole| whole as f64),
        };
        number.ok_or_else(|| self.must_be("a number"))
    }

    pub fn number_within(self, range: RangeInclusive<f64>) -> Parsed<f64> {
        let number = Some(self.number()?).filter(|number| range.contains(number));
        number.ok_or_else(|| self.must_be(within(&range)))
    }

    fn whole(self) -> Parsed<i128> {
        let digits = self.node.get_ref().as_integer();
        let digits = digits.ok_or_else(|| self.must_be("a whole number"))?;
        // The parser has checked the digits, so only their number can be too much.
        Ok(i128::from_str_radix(digits.as_str(), digits.radix()).unwrap_or(i128::MAX))
    }

    pub fn within<T>(self, range: RangeInclusive<T>) -> Parsed<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let value = T::try_from(self.whole()?).ok().filter(|value| range.contains(value));
        value.ok_or_else(|| self.must_be(within(&range)))
    }

    /// A whole number whose range the library checks. One that is negative or huge reads as the
    /// largest, so that it gets the same message, with the true range.
    pub fn count(self) -> Parsed<u32> {
        Ok(u32::try_from(self.whole()?).unwrap_or(u32::MAX))
    }

    /// The items of a list. `form` says what it should look like.
    pub fn list(self, form: &str) -> Parsed<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let items = self.node.get_ref().as_array().ok_or_else(|| self.must_be(form))?;
        Ok(items.iter().map(move |node| Self { node, ..self }))
    }

    /// A list of fixed length, whose items go by `names` in messages.
    pub fn items<const N: usize>(self, names: [&'a str; N]) -> Parsed<[Self; N]> {
        match self.node.get_ref().as_array() {
            Some(items) if items.len() == N => {
                Ok(std::array::from_fn(|i| Self { key: names[i], node: &items[i], ..self }))
            }
            _ => Err(self.must_be(format!("[{}]", names.join(", ")))),
        }
    }

    /// A table. `header` says how one is begun.
    pub fn table(self, header: &str) -> Parsed<Table<'a>> {
        let entries = self.node.get_ref().as_table();
        let entries = entries.ok_or_else(|| self.must_be(format!("a table, such as {header}")))?;
        Ok(Table { entries, offset: Some(self.offset()), source: self.source })
    }

    /// The tables of an array of tables.
    pub fn tables(self) -> Parsed<Vec<Table<'a>>> {
        let header = format!("[[{}]]", self.key);
        let items = self.list(&format!("a list of tables, each headed {header}"))?;
        items.map(|item| item.table(&header)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    offset: Option<usize>,
    source: &'a str,
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>, source: &'a str) -> Self {
        Self { entries, offset: None, source }
    }

    /// Its values, in file order.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let value = move |(key, node): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| Value {
            key: key.get_ref(),
            node,
            source: self.source,
        };
        self.entries.iter().map(value)
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        self.values().find(|value| value.key == key)
    }

    /// Reads a key that may be absent.
    pub fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(self, key: &str) -> Parsed<Value<'a>> {
        self.get(key).ok_or_else(|| self.fault(format!("{key} is missing")))
    }

    pub fn fault(self, problem: impl ToString) -> Fault {
        Fault { offset: self.offset, problem: problem.to_string() }
    }

    /// The library's objection to one of its keys.
    pub fn refused(self, key: &str, error: &Error) -> Fault {
        self.get(key).map_or_else(|| self.fault(error), |value| value.refused(error))
    }

    /// Refuses any key but these.
    pub fn only(self, keys: &[&str]) -> Parsed<()> {
        let Some(key) = self.entries.keys().find(|key| !keys.contains(&key.get_ref().as_ref()))
        else {
            return Ok(());
        };
        let name = key.get_ref().as_ref();
        // TOML gives a key to the last header above it.
        let hint = match super::KEYS.contains(&name) {
            true => format!("the scene's {name} belongs above the first [header]"),
            false => suggest::hint(name, keys),
        };
        let problem = format!("unknown key \"{}\"; {hint}", brief(name));
        Err(Fault { offset: Some(key.span().start), problem })
    }
}

impl Fault {
    /// The same fault, with the entry that it was found in written before it.
    pub fn within(self, entry: &str) -> Self {
        Self { problem: format!("{entry}{}", self.problem), ..self }
    }
}
