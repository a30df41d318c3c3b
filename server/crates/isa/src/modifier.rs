//! The words that follow an instruction's operands, such as `offset:16` and `glc`.

use Generation::*;
use ModifierValue::*;

use crate::{Class, Feature, Generation, Keyword, Kind, Opcode, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierValue {
    /// The bare word gives this value.
    Word(i64),
    /// The same, and with `no` before it, zero.
    Flag(i64),
    /// `name:n` gives `base + n`.
    Number { min: i64, max: i64, base: i64 },
    /// `name:n` for each `(n, value)`.
    Choice(&'static [(i64, i64)]),
    /// `name:NAME` or `name:n` gives the position of the name, shifted left.
    Names(&'static [&'static str], u32),
    /// `name:NAME` for each `(NAME, value)`.
    Constants(&'static [(&'static str, i64)]),
    /// `name:[a, b]`, with between `min` and `max` elements of `bits` each.
    List { min: usize, max: usize, bits: u32 },
    /// A number, or a list of the names in [`crate::symbolic::format`].
    BufferFormat,
}

#[derive(Clone, Copy)]
pub struct Modifier {
    pub name: &'static str,
    /// The slot that it fills. Several modifiers can share one.
    pub keyword: Keyword,
    pub value: ModifierValue,
    pub meaning: &'static str,
    exists: fn(Target, Class) -> bool,
}

/// The bits of the `cpol` operand.
pub mod cache_policy {
    /// `glc`, `sc0` or `TH_ATOMIC_RETURN`: an atomic returns the old value.
    pub const RETURN: i64 = 1;
    pub const DLC: i64 = 4;
    /// From gfx12.
    pub const HINT: i64 = 7;
    pub const SCOPE: i64 = 3 << 3;
    pub const SCALE_OFFSET: i64 = 1 << 11;
    /// These say how a hint was spelled, and are not encoded.
    pub const FOR_LOADS: i64 = 1 << 7;
    pub const FOR_STORES: i64 = 1 << 8;
    pub const FOR_ATOMICS: i64 = 1 << 9;
    pub const BYPASS: i64 = 1 << 10;
    pub const SPELLING: i64 = FOR_LOADS | FOR_STORES | FOR_ATOMICS | BYPASS;
}

const HINTS: &[(&str, i64)] = {
    use cache_policy::{BYPASS, FOR_ATOMICS, FOR_LOADS, FOR_STORES};
    &[
        ("TH_DEFAULT", 0),
        ("TH_LOAD_RT", FOR_LOADS),
        ("TH_LOAD_NT", FOR_LOADS | 1),
        ("TH_LOAD_HT", FOR_LOADS | 2),
        ("TH_LOAD_LU", FOR_LOADS | 3),
        ("TH_LOAD_BYPASS", FOR_LOADS | BYPASS | 3),
        ("TH_LOAD_NT_RT", FOR_LOADS | 4),
        ("TH_LOAD_RT_NT", FOR_LOADS | 5),
        ("TH_LOAD_NT_HT", FOR_LOADS | 6),
        ("TH_STORE_RT", FOR_STORES),
        ("TH_STORE_NT", FOR_STORES | 1),
        ("TH_STORE_HT", FOR_STORES | 2),
        ("TH_STORE_WB", FOR_STORES | 3),
        ("TH_STORE_BYPASS", FOR_STORES | BYPASS | 3),
        ("TH_STORE_NT_RT", FOR_STORES | 4),
        ("TH_STORE_RT_NT", FOR_STORES | 5),
        ("TH_STORE_NT_HT", FOR_STORES | 6),
        ("TH_STORE_NT_WB", FOR_STORES | 7),
        ("TH_ATOMIC_RT", FOR_ATOMICS),
        ("TH_ATOMIC_RETURN", FOR_ATOMICS | 1),
        ("TH_ATOMIC_RT_RETURN", FOR_ATOMICS | 1),
        ("TH_ATOMIC_NT", FOR_ATOMICS | 2),
        ("TH_ATOMIC_NT_RETURN", FOR_ATOMICS | 3),
        ("TH_ATOMIC_CASCADE_RT", FOR_ATOMICS | 4),
        ("TH_ATOMIC_CASCADE_NT", FOR_ATOMICS | 6),
    ]
};

/// Each may also have `SQ_RSRC_IMG_` before it.
const DIMENSIONS: &[(&str, i64)] = &[
    ("1D", 0),
    ("2D", 1),
    ("3D", 2),
    ("CUBE", 3),
    ("1D_ARRAY", 4),
    ("2D_ARRAY", 5),
    ("2D_MSAA", 6),
    ("2D_MSAA_ARRAY", 7),
];

const SCOPES: ModifierValue = Names(&["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"], 3);
const PARTS: ModifierValue =
    Names(&["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"], 0);
const UNUSED: ModifierValue = Names(&["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"], 0);
const FORMATS: ModifierValue = Names(
    &["MATRIX_FMT_FP8", "MATRIX_FMT_BF8", "MATRIX_FMT_FP6", "MATRIX_FMT_BF6", "MATRIX_FMT_FP4"],
    0,
);
const SCALE_ROWS: ModifierValue = Names(&["MATRIX_SCALE_ROW0", "MATRIX_SCALE_ROW1"], 0);
const SCALE_FORMATS: ModifierValue =
    Names(&["MATRIX_SCALE_FMT_E8", "MATRIX_SCALE_FMT_E5M3", "MATRIX_SCALE_FMT_E4M3"], 0);
const BITS: ModifierValue = List { min: 1, max: 4, bits: 1 };
const ANY: ModifierValue = Number { min: i64::MIN, max: i64::MAX, base: 0 };

const fn up_to(max: i64) -> ModifierValue {
    Number { min: 0, max, base: 0 }
}

const fn lanes(min: i64, base: i64) -> ModifierValue {
    Number { min, max: 15, base }
}

fn always(_: Target, _: Class) -> bool {
    true
}

fn before_gfx10(target: Target, _: Class) -> bool {
    target.generation() < Gfx10
}

fn from_gfx10(target: Target, _: Class) -> bool {
    target.generation() >= Gfx10
}

fn from_gfx12(target: Target, _: Class) -> bool {
    target.generation() >= Gfx12
}

fn on_gfx125(target: Target, _: Class) -> bool {
    target.generation() == Gfx125
}

/// gfx942 renames the cache bits of vector memory instructions, but not those of scalar ones.
fn has_scopes(target: Target, class: Class) -> bool {
    target.has(Feature::Gfx940Insts) && !class.contains(Class::SMEM)
}

fn has_glc(target: Target, class: Class) -> bool {
    target.generation() < Gfx12 && !has_scopes(target, class)
}

fn has_dlc(target: Target, _: Class) -> bool {
    matches!(target.generation(), Gfx10 | Gfx11)
}

fn has_scc(target: Target, class: Class) -> bool {
    target.has(Feature::Gfx90aInsts) && has_glc(target, class)
}

fn has_r128(target: Target, _: Class) -> bool {
    target.has(Feature::MimgR128) && !target.has(Feature::R128A16)
}

fn has_a16(target: Target, _: Class) -> bool {
    target.has(Feature::A16)
}

/// On gfx942 the same field of a double-precision MFMA negates its inputs.
fn negates(target: Target, class: Class) -> bool {
    target.has(Feature::Gfx940Insts) && class.contains(Class::DGEMM)
}

macro_rules! modifiers {
    ($($name:literal $keyword:ident $value:expr, $exists:expr, $meaning:literal;)*) => {
        static MODIFIERS: &[Modifier] = &[$(Modifier {
            name: $name,
            keyword: Keyword::$keyword,
            value: $value,
            meaning: $meaning,
            exists: $exists,
        },)*];
    };
}

modifiers! {
    "offset" Offset ANY, always, "Bytes added to the address.";
    "offen" Offen Word(1), always, "The address VGPR holds a byte offset.";
    "offset0" Offset0 up_to(255), always, "The offset of the first element, in elements.";
    "offset1" Offset1 up_to(255), always, "The offset of the second element, in elements.";
    "idxen" Idxen Word(1), always, "The address VGPR holds a record index.";
    "addr64" Addr64 Word(1), always, "The address VGPRs hold a 64-bit address.";
    "inst_offset" Offset ANY, |_, class| class.contains(Class::FLAT), "An old name for `offset`.";
    "lds" Lds Word(1), always, "Moves the data to or from LDS at M0, not VGPRs.";
    "gds" Gds Flag(1), always, "Uses the global data share, not LDS.";
    "glc" Cache Flag(1), has_glc, "Globally coherent. An atomic returns the old value.";
    "slc" Cache Flag(2), has_glc, "Streams through the L2 cache.";
    "dlc" Cache Flag(4), has_dlc, "Device-level coherent.";
    "scc" Cache Flag(16), has_scc, "System coherent.";
    "sc0" Cache Flag(1), has_scopes, "The low bit of the scope. An atomic returns the old value.";
    "nt" Cache Flag(2), has_scopes, "Non-temporal: the data will not be used again soon.";
    "sc1" Cache Flag(16), has_scopes, "The high bit of the scope.";
    "scale_offset" Cache Flag(1 << 11), on_gfx125, "Multiplies the offset register by the data size.";
    "th" Cache Constants(HINTS), from_gfx12, "How long caches should keep the data.";
    "scope" Cache SCOPES, from_gfx12, "Who must see the access as coherent.";
    "nv" Cache Flag(1 << 5), on_gfx125, "Non-volatile: the data does not change.";
    "tfe" Tfe Flag(1), always, "Writes a fault status to one more VGPR.";
    "format" Format BufferFormat, always, "The layout and number type of an element.";
    "dfmt" Format up_to(15), before_gfx10, "The layout of an element.";
    "nfmt" Format Choice(&[(0, 0), (1, 16), (2, 32), (3, 48), (4, 64), (5, 80), (6, 96), (7, 112)]),
        before_gfx10, "The number type of an element.";

    "clamp" Clamp Flag(1), always, "Limits a float result to [0, 1], or saturates an integer.";
    "mul" Omod Choice(&[(1, 0), (2, 1), (4, 2)]), always, "Multiplies the result.";
    "div" Omod Choice(&[(1, 0), (2, 3)]), always, "Divides the result.";
    "op_sel" OpSel BITS, always, "For each source, then the result: 1 selects the high half.";
    "op_sel_hi" OpSelHi BITS, always, "For each source: the half that the high result uses.";
    "neg_lo" NegLo BITS, always, "For each source: 1 negates it for the low result.";
    "neg_hi" NegHi BITS, always, "For each source: 1 negates it for the high result.";
    "byte_sel" ByteSel up_to(3), always, "The byte that is read or written.";
    "bitop3" Bitop3 ANY, always, "The truth table of the operation.";
    "scale_sel" ScaleSel up_to(15), always, "Which lanes and bytes supply the scale.";
    "dst_sel" DstSel PARTS, always, "The part of the destination that is written.";
    "dst_unused" DstUnused UNUSED, always, "What becomes of the rest of the destination.";
    "src0_sel" Src0Sel PARTS, always, "The part of the first source that is read.";
    "src1_sel" Src1Sel PARTS, always, "The part of the second source that is read.";

    "quad_perm" DppCtrl List { min: 4, max: 4, bits: 2 }, always, "Permutes each group of 4 lanes.";
    "row_shl" DppCtrl lanes(1, 0x100), always, "Shifts each row of 16 lanes left.";
    "row_shr" DppCtrl lanes(1, 0x110), always, "Shifts each row of 16 lanes right.";
    "row_ror" DppCtrl lanes(1, 0x120), always, "Rotates each row of 16 lanes right.";
    "wave_shl" DppCtrl Choice(&[(1, 0x130)]), before_gfx10, "Shifts the wave left by one lane.";
    "wave_rol" DppCtrl Choice(&[(1, 0x134)]), before_gfx10, "Rotates the wave left by one lane.";
    "wave_shr" DppCtrl Choice(&[(1, 0x138)]), before_gfx10, "Shifts the wave right by one lane.";
    "wave_ror" DppCtrl Choice(&[(1, 0x13c)]), before_gfx10, "Rotates the wave right by one lane.";
    "row_mirror" DppCtrl Word(0x140), always, "Reverses each row of 16 lanes.";
    "row_half_mirror" DppCtrl Word(0x141), always, "Reverses each group of 8 lanes.";
    "row_bcast" DppCtrl Choice(&[(15, 0x142), (31, 0x143)]), before_gfx10,
        "Copies the last lane of a row, or lane 31, to the rows that follow.";
    "row_newbcast" DppCtrl lanes(0, 0x150), |target, _| target.has(Feature::Gfx90aInsts),
        "Copies one lane of each row to the whole row.";
    "row_share" DppCtrl lanes(0, 0x150), from_gfx10, "Copies one lane of each row to the whole row.";
    "row_xmask" DppCtrl lanes(0, 0x160), from_gfx10, "Reads the lane whose number differs in these bits.";
    "dpp8" Dpp8 List { min: 8, max: 8, bits: 3 }, from_gfx10, "Permutes each group of 8 lanes.";
    "row_mask" RowMask ANY, always, "The rows of 16 lanes that are written.";
    "bank_mask" BankMask ANY, always, "The groups of 4 lanes in each row that are written.";
    "bound_ctrl" BoundCtrl up_to(1), always, "A lane without a source reads zero.";
    "fi" Fi ANY, always, "Reads from inactive lanes too.";

    "cbsz" Cbsz up_to(7), always, "How many blocks share one block of A, or the format of A.";
    "abid" Abid up_to(15), always, "The block of A that is shared.";
    "blgp" Blgp up_to(7), |target, class| !negates(target, class),
        "How the lanes of B are permuted, or the format of B.";
    "neg" Blgp BITS, negates, "For A, B and C: 1 negates it.";
    "index_key" IndexKey up_to(3), always, "The part of the index VGPR that is used.";
    "matrix_a_fmt" MatrixAFmt FORMATS, always, "The element format of A.";
    "matrix_b_fmt" MatrixBFmt FORMATS, always, "The element format of B.";
    "matrix_a_scale" MatrixAScale SCALE_ROWS, always, "The row of lanes that holds the scales of A.";
    "matrix_b_scale" MatrixBScale SCALE_ROWS, always, "The row of lanes that holds the scales of B.";
    "matrix_a_scale_fmt" MatrixAScaleFmt SCALE_FORMATS, always, "The format of the scales of A.";
    "matrix_b_scale_fmt" MatrixBScaleFmt SCALE_FORMATS, always, "The format of the scales of B.";
    "matrix_a_reuse" MatrixAReuse Flag(1), always, "The next matrix instruction uses the same A.";
    "matrix_b_reuse" MatrixBReuse Flag(1), always, "The next matrix instruction uses the same B.";

    "dmask" Dmask ANY, always, "The channels that are read or written.";
    "dim" Dim Constants(DIMENSIONS), from_gfx10, "The shape of the image.";
    "unorm" Unorm Flag(1), always, "Coordinates count texels, not fractions of the image.";
    "r128" R128 Flag(1), has_r128, "The image descriptor has 128 bits.";
    "a16" A16 Flag(1), has_a16, "Address components have 16 bits.";
    "lwe" Lwe Flag(1), always, "Reports a level of detail below the limit.";
    "da" Da Flag(1), always, "The address has an array index.";
    "d16" D16 Flag(1), |target, _| target.generation() >= Gfx8, "Data components have 16 bits.";
    "done" Done Word(1), always, "The last export of its kind.";
    "compr" Compr Flag(1), always, "Each VGPR holds two 16-bit channels.";
    "vm" Vm Flag(1), always, "EXEC is the mask of valid pixels.";
    "row_en" RowEn Word(1), always, "M0 selects the row to export.";
    "high" High Flag(1), always, "Uses the high half of the attribute.";
    "wait_vdst" WaitVdst up_to(15), always, "Waits until at most this many VALU results are pending.";
    "wait_va_vdst" WaitVaVdst up_to(15), always, "Waits until at most this many VALU results are pending.";
    "wait_vm_vsrc" WaitVmVsrc up_to(1), always, "0 waits until memory instructions have read their VGPRs.";
    "wait_exp" WaitExp up_to(7), always, "Waits until `expcnt` is at most this.";
}

impl Modifier {
    pub fn all() -> &'static [Self] {
        MODIFIERS
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        MODIFIERS.iter().find(|modifier| modifier.name == name)
    }

    /// Whether the target has this spelling for instructions of these classes.
    pub fn exists(&self, target: Target, class: Class) -> bool {
        (self.exists)(target, class)
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.value, Word(_) | Flag(_))
    }

    /// The names that its value can have.
    pub fn value_names(&self) -> Vec<&'static str> {
        match self.value {
            Names(names, _) => names.to_vec(),
            Constants(constants) => constants.iter().map(|constant| constant.0).collect(),
            _ => Vec::new(),
        }
    }

    /// The text that gives this value, if this modifier can give it.
    pub fn spell(&self, value: i64) -> Option<String> {
        let argument = match self.value {
            Word(bits) | Flag(bits) => return (bits == value).then(|| self.name.to_owned()),
            Number { min, max, base } => {
                value.checked_sub(base).filter(|number| (min..=max).contains(number))?.to_string()
            }
            Choice(choices) => choices.iter().find(|choice| choice.1 == value)?.0.to_string(),
            Names(names, shift) => names.get(usize::try_from(value >> shift).ok()?)?.to_string(),
            Constants(constants) => constants.iter().find(|it| it.1 == value)?.0.to_owned(),
            List { max, bits, .. } if value >> (max as u32 * bits) == 0 => {
                let element =
                    |index: u32| (value >> (index * bits) & ((1 << bits) - 1)).to_string();
                format!("[{}]", Vec::from_iter((0..max as u32).map(element)).join(","))
            }
            List { .. } => return None,
            BufferFormat => value.to_string(),
        };
        Some(format!("{}:{argument}", self.name))
    }

    /// The same modifier with its list as near to this length as it allows.
    pub fn with_length(&self, length: usize) -> Self {
        let mut modifier = *self;
        if let List { min, max, .. } = &mut modifier.value {
            *max = length.clamp(*min, *max);
        }
        modifier
    }
}

impl Opcode {
    /// Which of `FOR_LOADS`, `FOR_STORES` and `FOR_ATOMICS` its temporal hints are spelled with.
    pub fn hint_family(self) -> i64 {
        let class = self.class();
        let only_stores = class.contains(Class::STORE) && !class.contains(Class::LOAD);
        if class.intersects(Class::ATOMIC_RETURN | Class::ATOMIC_NO_RETURN) {
            cache_policy::FOR_ATOMICS
        } else if only_stores || self.kind() == Kind::StoreFromLds {
            cache_policy::FOR_STORES
        } else {
            cache_policy::FOR_LOADS
        }
    }
}

impl Keyword {
    /// Whether it stands among the operands, like `hwreg(...)`, and not after them.
    pub fn is_positional(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Waitcnt | Depctr | Delay | Hwreg | Sendmsg | GprIdx | InterpSlot | Attr | ExportTarget
        )
    }

    /// Whether a modifier for `written` fills a slot with this keyword.
    pub fn is_filled_by(self, written: Self, target: Target) -> bool {
        match (self, written) {
            (Self::Returning, Self::Cache) | (Self::Swizzle, Self::Offset) => true,
            // gfx9 reuses the bit.
            (Self::R128, Self::A16) => target.generation() == Gfx9,
            _ => self == written,
        }
    }

    /// The modifiers that fill a slot with this keyword, for instructions of these classes.
    pub fn modifiers(
        self,
        target: Target,
        class: Class,
    ) -> impl Iterator<Item = &'static Modifier> {
        MODIFIERS.iter().filter(move |modifier| {
            self.is_filled_by(modifier.keyword, target) && modifier.exists(target, class)
        })
    }
}
