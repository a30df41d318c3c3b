//! Names, and tables of them that note what a stretch of lines read and wrote.

use std::sync::Arc;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    /// The assembler raises these two symbols as instructions name registers.
    pub const NEXT_FREE: [Self; 2] = [Self(0), Self(1)];

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Names {
    ids: HashMap<Arc<str>, Name>,
    texts: Vec<Arc<str>>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { ids: HashMap::default(), texts: Vec::new() };
        for (current, version_2) in [
            (".amdgcn.next_free_vgpr", ".kernel.vgpr_count"),
            (".amdgcn.next_free_sgpr", ".kernel.sgpr_count"),
        ] {
            let name = names.intern(current);
            names.ids.insert(version_2.into(), name);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let (name, text) = (Name(self.texts.len() as u32), Arc::<str>::from(text));
            self.texts.push(text.clone());
            self.ids.insert(text, name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.ids.get(text).copied()
    }

    pub fn text(&self, name: Name) -> &Arc<str> {
        &self.texts[name.index()]
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }
}

type Entries<V> = Vec<(Name, Option<V>)>;

/// What a stretch of lines needs of a table, and what it leaves there.
pub struct Journal<V> {
    pub reads: Entries<V>,
    pub writes: Entries<V>,
}

pub struct Table<V> {
    slots: Vec<Slot<V>>,
    /// Numbers the stretch that is being recorded.
    round: u32,
    reads: Entries<V>,
    written: Vec<Name>,
}

struct Slot<V> {
    value: Option<V>,
    touched: u32,
    written: u32,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { slots: Vec::new(), round: 1, reads: Vec::new(), written: Vec::new() }
    }
}

impl<V: Clone + PartialEq> Table<V> {
    fn slot(slots: &mut Vec<Slot<V>>, name: Name) -> &mut Slot<V> {
        if name.index() >= slots.len() {
            slots.resize_with(name.index() + 1, || Slot { value: None, touched: 0, written: 0 });
        }
        &mut slots[name.index()]
    }

    #[inline]
    pub fn get(&mut self, name: Name) -> Option<&V> {
        if self.slots.get(name.index()).is_none_or(|slot| slot.touched != self.round) {
            self.note_read(name);
        }
        self.peek(name)
    }

    #[cold]
    fn note_read(&mut self, name: Name) {
        let slot = Self::slot(&mut self.slots, name);
        slot.touched = self.round;
        self.reads.push((name, slot.value.clone()));
    }

    /// Reads without a record, so no output may depend on it until the expansion is over.
    pub fn peek(&self, name: Name) -> Option<&V> {
        self.slots.get(name.index())?.value.as_ref()
    }

    pub fn set(&mut self, name: Name, value: Option<V>) {
        let slot = Self::slot(&mut self.slots, name);
        if slot.written != self.round {
            self.written.push(name);
        }
        *slot = Slot { value, touched: self.round, written: self.round };
    }

    /// Ends a stretch, and starts the next.
    pub fn take_journal(&mut self) -> Journal<V> {
        self.round += 1;
        let written = std::mem::take(&mut self.written).into_iter();
        let writes = written.map(|name| (name, self.peek(name).cloned())).collect();
        Journal { reads: std::mem::take(&mut self.reads), writes }
    }

    pub fn satisfies(&self, journal: &Journal<V>) -> bool {
        journal.reads.iter().all(|(name, value)| self.peek(*name) == value.as_ref())
    }

    pub fn replay(&mut self, journal: &Journal<V>) {
        for (name, value) in &journal.writes {
            Self::slot(&mut self.slots, *name).value = value.clone();
        }
    }
}
