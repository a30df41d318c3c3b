//! The facts of each opcode, merged from the pseudo and its encodings.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::dump::{Dump, Opcode, Operand, Targets, both_waves};
use super::forms::Encodings;
use super::tables::{Tables, banks};

/// Bits of `TSFlags`. They move between releases, so each names an opcode that must have it.
const TARGET_FLAGS: [(u32, &str, &str); 51] = [
    (0, "SALU", "S_MOV_B32"),
    (1, "VALU", "V_MOV_B32_e32"),
    (2, "SOP1", "S_MOV_B32"),
    (3, "SOP2", "S_ADD_U32"),
    (4, "SOPC", "S_CMP_EQ_U32"),
    (5, "SOPK", "S_MOVK_I32"),
    (6, "SOPP", "S_NOP"),
    (7, "VOP1", "V_MOV_B32_e32"),
    (8, "VOP2", "V_ADD_F32_e32"),
    (9, "VOPC", "V_CMP_EQ_F32_e32"),
    (10, "VOP3", "V_FMA_F32_e64"),
    (12, "VOP3P", "V_PK_ADD_F16"),
    (13, "VINTRP", "V_INTERP_P1_F32"),
    (14, "SDWA", "V_MOV_B32_sdwa"),
    (15, "DPP", "V_MOV_B32_dpp"),
    (16, "TRANS", "V_EXP_F32_e32"),
    (17, "MUBUF", "BUFFER_LOAD_DWORD_OFFSET"),
    (18, "MTBUF", "TBUFFER_LOAD_FORMAT_X_OFFSET"),
    (19, "SMEM", "S_LOAD_DWORD_IMM"),
    (20, "IMAGE", "IMAGE_LOAD_V1_V1"),
    (21, "IMAGE VIMAGE", "IMAGE_LOAD_V1_V1_gfx12"),
    (22, "IMAGE VSAMPLE SAMPLER", "IMAGE_SAMPLE_V1_V1_gfx12"),
    (23, "EXP", "EXP"),
    (24, "FLAT", "FLAT_LOAD_DWORD"),
    (25, "DS", "DS_READ_B32"),
    (26, "SPILL", "SI_SPILL_V32_SAVE"),
    (28, "LDSDIR", "LDS_PARAM_LOAD"),
    (29, "VINTERP", "V_INTERP_P10_F32_inreg"),
    (30, "VOPD3", "V_DUAL_ADD_F32_e32_X_ADD_F32_e32_e96_gfx1250"),
    (32, "VM_CNT", "GLOBAL_LOAD_DWORD"),
    (33, "EXP_CNT", "EXP"),
    (34, "LGKM_CNT", "DS_READ_B32"),
    (37, "GATHER4", "IMAGE_GATHER4_V4_V2"),
    (38, "TENSOR_CNT", "TENSOR_LOAD_TO_LDS"),
    (39, "SCALAR_STORE", "S_STORE_DWORD_IMM"),
    (41, "ASYNC_CNT", "GLOBAL_LOAD_ASYNC_TO_LDS_B32"),
    (42, "VOP3_OPSEL", "V_MAD_F16_gfx9_e64"),
    (46, "INT_CLAMP", "V_MAD_U32_U24_e64"),
    (49, "PACKED", "V_PK_ADD_F16"),
    (50, "D16", "BUFFER_LOAD_FORMAT_D16_X_OFFSET"),
    (51, "GLOBAL", "GLOBAL_LOAD_DWORD"),
    (53, "FP_ATOMIC", "GLOBAL_ATOMIC_ADD_F32"),
    (54, "MAI", "V_MFMA_F32_4X4X1F32_e64"),
    (55, "DOT", "V_DOT2_F32_F16"),
    (56, "SCRATCH", "SCRATCH_LOAD_DWORD"),
    (57, "ATOMIC_NO_RETURN", "GLOBAL_ATOMIC_ADD"),
    (58, "ATOMIC_RETURN", "GLOBAL_ATOMIC_ADD_RTN"),
    (59, "WMMA", "V_WMMA_F32_16X16X16_F16_twoaddr_w32"),
    (60, "TIED_SOURCE_NOT_READ", "BUFFER_LOAD_UBYTE_D16_OFFSET"),
    (62, "GWS", "DS_GWS_INIT"),
    (63, "SWMMAC", "V_SWMMAC_F32_16X16X32_F16_w32_twoaddr"),
];

/// `MCOI::OperandType` and, from 13, `AMDGPU::OperandType`.
const KINDS: &str = "other immediate register other branch other other other other other other \
    other immediate i32 i64 i16 f32 f64 bf16 f16 v2bf16 v2f16 v2f16-splat v2i16 v2f16-literal v2i32 \
    v2f32 i16 i32 i64 bf16 f16 f32 f64 v2i16 v2bf16 v2f16 i32 literal32 literal16 literal64 i32 f32 \
    f64 i64 modifiers register";

/// The fields of [`Opcode::image`] that are flags.
const IMAGE_FLAGS: [(usize, &str); 11] = [
    (3, "IMAGE_ATOMIC"),
    (5, "SAMPLER"),
    (8, "GRADIENTS"),
    (9, "G16"),
    (10, "COORDINATES"),
    (11, "LOD_CLAMP_OR_MIP"),
    (13, "MSAA"),
    (14, "BVH"),
    (15, "A16"),
    (16, "IMAGE_NO_RETURN"),
    (17, "POINT_SAMPLE"),
];

/// These do not depend on the encoding, but LLVM leaves them off some encodings.
const FROM_PSEUDOS: [&str; 4] = ["TRANS", "DOT", "DPMACC", "DOUBLE_UNIT_32"];
/// LLVM lists only encodings under these.
const FROM_ENCODINGS: [&str; 2] = ["BUFFER_SMEM", "DOUBLE_UNIT_32"];

pub fn kind(operand: &Operand) -> &'static str {
    static NAMES: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| KINDS.split(' ').collect());
    NAMES[operand.kind]
}

pub fn has_flag(opcode: &Opcode, name: &str) -> bool {
    TARGET_FLAGS.iter().any(|&(bit, flag, _)| flag == name && opcode.target_flags >> bit & 1 == 1)
}

fn classes<'a>(opcode: &Opcode<'a>) -> BTreeSet<&'a str> {
    let flags = TARGET_FLAGS.iter().filter(|(bit, ..)| opcode.target_flags >> bit & 1 == 1);
    let image = IMAGE_FLAGS.iter().filter(|&&(field, _)| opcode.image.get(field) == Some(&1));
    let scattered = !opcode.image.is_empty() && opcode.position("vaddr1").is_some();
    let names = flags.flat_map(|(_, names, _)| names.split(' ')).chain(image.map(|flag| flag.1));
    names.chain(opcode.traits.iter().copied()).chain(scattered.then_some("NSA")).collect()
}

fn check_layout(dump: &Dump) -> Result<()> {
    for (bit, flag, opcode) in TARGET_FLAGS {
        ensure!(dump.opcode(opcode)?.target_flags >> bit & 1 == 1, "{flag} is not bit {bit}");
    }
    let kinds = [("V_PK_ADD_F16", 1, "modifiers"), ("V_FMAAK_F32", 3, "literal32")];
    for (opcode, position, expected) in kinds {
        ensure!(kind(&dump.opcode(opcode)?.operands[position]) == expected, "operand types moved");
    }
    let bvh = classes(dump.opcode("IMAGE_BVH_INTERSECT_RAY_a16_sa_gfx10")?);
    ensure!(bvh.contains("BVH") && bvh.contains("A16"), "MIMGBaseOpcodeInfo changed");
    Ok(())
}

pub fn write(dump: &Dump, encodings: &Encodings, tables: &mut Tables) -> Result<()> {
    check_layout(dump)?;
    let banks: Vec<String> = dump.register_classes.iter().map(banks).collect();
    let mut units: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (&opcode, known) in encodings.iter().filter(|(at, _)| dump.opcodes[**at].dual.is_none()) {
        let classes = classes(&dump.opcodes[opcode]);
        for (_, mnemonic) in known.keys() {
            let found = FROM_PSEUDOS
                .into_iter()
                .chain(FROM_ENCODINGS)
                .filter(|unit| classes.contains(unit));
            units.entry(mnemonic).or_default().extend(found);
        }
    }

    let mut schedules = BTreeSet::new();
    for (index, opcode) in dump.opcodes.iter().enumerate() {
        let mut classes = classes(opcode);
        let mut spellings: BTreeMap<(&str, u8), Targets> = BTreeMap::new();
        for (&(real, mnemonic), &targets) in encodings.get(&index).into_iter().flatten() {
            *spellings.entry((mnemonic, dump.opcodes[real].size)).or_default() |= targets;
            let shared = units.get(mnemonic).into_iter().flatten();
            classes.extend(shared.filter(|it| !opcode.is_pseudo() || FROM_ENCODINGS.contains(it)));
        }
        let spellings: Vec<String> = spellings
            .into_iter()
            .filter(|&(_, targets)| targets != 0)
            .map(|((name, size), targets)| {
                let second = opcode.dual.map(|(.., second)| format!("::{second}"));
                format!(
                    "{}:{size}:{name}{}",
                    tables.target_set(targets),
                    second.unwrap_or_default()
                )
            })
            .collect();
        let traits = [
            Vec::from_iter(classes).join(" "),
            opcode.size.to_string(),
            opcode.schedule.to_string(),
            register_names(opcode.implicit_writes),
            register_names(opcode.implicit_reads),
        ];
        let operands = (0..opcode.operands.len()).map(|at| operand(dump, &banks, opcode, at));
        let fields = [
            tables.intern("traits", traits.join("\t")).to_string(),
            tables.intern("operands", Vec::from_iter(operands).join(" ")).to_string(),
            tables.intern("spellings", spellings.join(" ")).to_string(),
            extra(dump, opcode),
        ];
        tables.add("opcodes", opcode.name, fields.join("\t"));
        schedules.insert(opcode.schedule);
    }
    schedules.into_iter().for_each(|class| write_schedule(dump, class, tables));
    Ok(())
}

fn register_names(names: &str) -> String {
    names.to_lowercase().replace("flat_scr", "flat_scratch")
}

/// An image opcode's sizes, or a pair's components.
fn extra(dump: &Dump, opcode: &Opcode) -> String {
    match (opcode.dual, &opcode.image[..]) {
        (Some((x, y, _)), _) => format!("{} {}", dump.opcodes[x].name, dump.opcodes[y].name),
        (None, [data, address, _, _, _, _, _, extra, ..]) => format!("{data} {address} {extra}"),
        _ => String::new(),
    }
}

/// `role:type`, then the banks and bits of a register, and its constraints.
fn operand(dump: &Dump, banks: &[String], opcode: &Opcode, position: usize) -> String {
    let operand = &opcode.operands[position];
    let mut fields = vec![operand.role.to_string(), kind(operand).to_string()];
    if let Some(class) = operand.wave64_class {
        let bits = |class: usize| dump.register_classes[class].bits;
        let is_mask =
            bits(class) == 1 || operand.wave32_class.is_some_and(|it| bits(it) != bits(class));
        fields.push(if is_mask {
            "mask".into()
        } else {
            format!("{}{}", banks[class], bits(class))
        });
    }
    fields.extend((position < opcode.definitions).then(|| "def".into()));
    fields.extend(operand.early_clobber.then(|| "early".into()));
    fields.extend(operand.tied_to.map(|definition| format!("={definition}")));
    fields.join(":")
}

fn write_schedule(dump: &Dump, class: usize, tables: &mut Tables) {
    let mut timings: BTreeMap<u16, Targets> = BTreeMap::new();
    for (index, processor) in dump.processors.iter().enumerate() {
        if let Some(&timing) = processor.schedules.get(&class) {
            *timings.entry(timing).or_default() |= both_waves(index);
        }
    }
    for (latency, targets) in timings {
        let set = tables.target_set(targets);
        tables.add("schedules", class, format!("{set}\t{latency}"));
    }
}
