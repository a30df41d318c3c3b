//! The fields of `s_delay_alu`.

pub const DEPENDENCIES: &[&str] = &[
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
pub const SKIPS: &[&str] = &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

pub struct Field {
    pub name: &'static str,
    pub shift: u32,
    pub mask: i64,
    /// The name of each value, from zero.
    pub values: &'static [&'static str],
}

pub const FIELDS: [Field; 3] = [
    Field { name: "instid0", shift: 0, mask: 15, values: DEPENDENCIES },
    Field { name: "instskip", shift: 4, mask: 7, values: SKIPS },
    Field { name: "instid1", shift: 7, mask: 15, values: DEPENDENCIES },
];

/// Such as `instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)`, or a number if a field has no name.
pub fn describe(immediate: i64) -> String {
    let values = FIELDS.iter().map(|field| (field, immediate >> field.shift & field.mask));
    let names = values.filter(|(_, value)| *value != 0).map(|(field, value)| {
        field.values.get(value as usize).map(|name| format!("{}({name})", field.name))
    });
    match names.collect::<Option<Vec<_>>>() {
        _ if immediate == 0 => "0".to_owned(),
        Some(names) if immediate >> 11 == 0 => names.join(" | "),
        _ => format!("{immediate:#x}"),
    }
}
