//! Reads the generated table in place. Nothing is indexed or decoded before it is asked for.

use std::collections::HashMap;
use std::hash::Hash;
use std::str::{FromStr, Split};
use std::sync::{LazyLock, PoisonError, RwLock};

/// Tab-separated rows, sorted by their first field.
#[derive(Clone, Copy)]
pub(crate) struct Table(&'static str);

pub(crate) static ALIASES: Table = Table(include_str!("../table/aliases.tsv"));
pub(crate) static CLASSES: Table = Table(include_str!("../table/classes.tsv"));
pub(crate) static ENCODINGS: Table = Table(include_str!("../table/encodings.tsv"));
pub(crate) static FORMS: Table = Table(include_str!("../table/forms.tsv"));
pub(crate) static LAYOUTS: Table = Table(include_str!("../table/layouts.tsv"));
pub(crate) static OPCODES: Table = Table(include_str!("../table/opcodes.tsv"));
pub(crate) static OPERANDS: Table = Table(include_str!("../table/operands.tsv"));
pub(crate) static PREFIXES: Table = Table(include_str!("../table/prefixes.tsv"));
pub(crate) static REGISTER_CLASSES: Table = Table(include_str!("../table/register-classes.tsv"));
pub(crate) static SCHEDULES: Table = Table(include_str!("../table/schedules.tsv"));
pub(crate) static SLOTS: Table = Table(include_str!("../table/slots.tsv"));
pub(crate) static SPELLINGS: Table = Table(include_str!("../table/spellings.tsv"));
pub(crate) static SUB_REGISTERS: Table = Table(include_str!("../table/sub-registers.tsv"));
pub(crate) static SYMBOLS: Table = Table(include_str!("../table/symbols.tsv"));
pub(crate) static TRAITS: Table = Table(include_str!("../table/traits.tsv"));

pub(crate) struct Row {
    pub key: &'static str,
    rest: Split<'static, char>,
}

impl Row {
    fn new(line: &'static str) -> Self {
        let mut rest = line.split('\t');
        Self { key: rest.next().unwrap_or_default(), rest }
    }

    /// The next field. Empty fields at the end of a row are not stored.
    pub fn field(&mut self) -> &'static str {
        self.rest.next().unwrap_or_default()
    }

    pub fn fields(self) -> impl Iterator<Item = &'static str> {
        self.rest
    }
}

impl Table {
    pub fn all(self) -> impl Iterator<Item = Row> {
        self.0.lines().map(Row::new)
    }

    /// The rows from the first whose key is not less than `key`.
    pub fn from(self, key: &str) -> impl Iterator<Item = Row> + use<> {
        let text = self.0.as_bytes();
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let middle = low.midpoint(high);
            let before = memchr::memrchr(b'\n', &text[low..middle]);
            let start = before.map_or(low, |newline| low + newline + 1);
            // A tab sorts before every character of a key, so the key need not be cut out.
            if text[start..text.len().min(start + key.len())] < *key.as_bytes() {
                let after = memchr::memchr(b'\n', &text[middle..]);
                low = after.map_or(high, |newline| middle + newline + 1);
            } else {
                high = start;
            }
        }
        Self(&self.0[low..]).all()
    }

    pub fn rows(self, key: &str) -> impl Iterator<Item = Row> {
        self.from(key).take_while(move |row| row.key == key)
    }

    pub fn row(self, key: &str) -> Option<Row> {
        self.rows(key).next()
    }

    /// A row that another row refers to.
    pub fn linked(self, key: &str) -> Row {
        self.row(key).expect("the generator writes every row that it refers to")
    }
}

pub(crate) fn number<T: FromStr>(field: &str) -> T {
    field.parse().unwrap_or_else(|_| panic!("`{field}` in the instruction table is no number"))
}

/// What has been decoded so far. It is never dropped, so the table's size bounds it.
pub(crate) struct Decoded<K, V>(LazyLock<RwLock<HashMap<K, V, foldhash::fast::RandomState>>>);

impl<K: Eq + Hash, V: Copy> Decoded<K, V> {
    pub const fn new() -> Self {
        Self(LazyLock::new(RwLock::default))
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).copied()
    }

    /// Returns the value that was stored first, so that threads agree on one.
    pub fn insert(&self, key: K, value: V) -> V {
        *self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(value)
    }

    pub fn get_or_decode(&self, key: K, decode: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| self.insert(key, decode()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn search_finds_the_rows_of_a_key_and_no_others() {
        let table = Table("a\t1\nab\t2\nab\t3\nabc\t4\nb\t5\n");
        let find = |key| table.rows(key).map(|mut row| row.field()).collect::<String>();
        let keys = ["", "a", "aa", "ab", "abc", "abcd", "b", "c", "é", "a\t1"];
        assert_eq!(keys.map(find), ["", "1", "", "23", "4", "", "5", "", "", ""]);
    }
}
