//! The output: files of tab-separated rows, sorted by their first field for binary search.

use std::collections::{BTreeMap, HashMap};

use super::dump::{Dump, RegisterClass, Targets};

#[derive(Default)]
pub struct Tables {
    files: BTreeMap<&'static str, Vec<(String, String)>>,
    interned: HashMap<&'static str, HashMap<String, usize>>,
    target_sets: Vec<Targets>,
}

impl Tables {
    /// Rows with one key keep their order.
    pub fn add(&mut self, file: &'static str, key: impl ToString, fields: String) {
        self.files.entry(file).or_default().push((key.to_string(), fields));
    }

    /// The number of the row with these fields, which is added if it is new.
    pub fn intern(&mut self, file: &'static str, fields: String) -> usize {
        let known = self.interned.entry(file).or_default();
        if let Some(&number) = known.get(&fields) {
            return number;
        }
        let number = known.len();
        known.insert(fields.clone(), number);
        self.add(file, number, fields);
        number
    }

    pub fn target_set(&mut self, targets: Targets) -> usize {
        self.target_sets.iter().position(|&known| known == targets).unwrap_or_else(|| {
            self.target_sets.push(targets);
            self.target_sets.len() - 1
        })
    }

    pub fn target_sets(&self) -> &[Targets] {
        &self.target_sets
    }

    /// Each file's path in the crate, and its text.
    pub fn render(self) -> impl Iterator<Item = (String, String)> {
        self.files.into_iter().map(|(file, mut rows)| {
            rows.sort_by(|a, b| a.0.cmp(&b.0));
            let lines = rows.iter().map(|(key, fields)| format!("{key}\t{}\n", fields.trim_end()));
            (format!("table/{file}.tsv"), lines.collect())
        })
    }
}

/// The banks of a class's members: some of `v`, `a` and `s`.
pub fn banks(class: &RegisterClass) -> String {
    let bank = |member: &str| match member.get(..4) {
        Some("VGPR") => 'v',
        Some("AGPR") => 'a',
        _ if member == "LDS_DIRECT" => 'v',
        _ => 's',
    };
    let has = |wanted: &char| class.members.split(' ').any(|member| bank(member) == *wanted);
    ['v', 'a', 's'].into_iter().filter(has).collect()
}

/// Aliases, symbolic constants, and MIR's register classes and sub-register indices.
pub fn write_names(dump: &Dump, tables: &mut Tables) {
    for (&(alias, name), &targets) in &dump.aliases {
        let is_reachable = !["_e32", "_e64", "_dpp", "_sdwa"].iter().any(|it| alias.ends_with(it));
        if !is_reachable || dump.forms.iter().all(|form| form.mnemonic != name) {
            continue;
        }
        let set = tables.target_set(targets);
        tables.add("aliases", alias, format!("{set}\t{name}"));
    }
    for (&[name, value, printed], &targets) in &dump.symbols {
        let set = tables.target_set(targets);
        let alias = if printed == "1" { "" } else { "alias" };
        tables.add("symbols", name, format!("{set}\t{value}\t{alias}"));
    }
    for class in &dump.register_classes {
        let fields = format!("{}\t{}", banks(class), class.bits);
        tables.add("register-classes", class.name.to_lowercase(), fields);
    }
    for [name, offset, bits] in &dump.sub_registers {
        tables.add("sub-registers", name, format!("{offset}\t{bits}"));
    }
}
