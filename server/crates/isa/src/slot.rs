//! What the assembler takes at each position of a form.

use crate::table::{self, Decoded, number};
use crate::target::TargetSet;
use crate::{Bank, Register, Role, Target};

named_enum! {
    /// An operand with a syntax of its own. `Returning` is a cache policy that asks for an atomic's old value.
    Keyword {
        Addr64 = "addr64",
        Done = "done",
        Idxen = "idxen",
        Lds = "lds",
        Offen = "offen",
        RowEn = "row_en",
        Gds = "gds",
        Tfe = "tfe",
        Lwe = "lwe",
        D16 = "d16",
        Da = "da",
        R128 = "r128",
        A16 = "a16",
        Unorm = "unorm",
        Clamp = "clamp",
        Omod = "omod",
        High = "high",
        Compr = "compr",
        Vm = "vm",
        Cache = "cache",
        Returning = "returning",
        Swizzle = "swizzle",
        Offset = "offset",
        Offset0 = "offset0",
        Offset1 = "offset1",
        Dmask = "dmask",
        Dim = "dim",
        Format = "format",
        DstSel = "dst_sel",
        Src0Sel = "src0_sel",
        Src1Sel = "src1_sel",
        DstUnused = "dst_unused",
        DppCtrl = "dpp_ctrl",
        Dpp8 = "dpp8",
        RowMask = "row_mask",
        BankMask = "bank_mask",
        BoundCtrl = "bound_ctrl",
        Fi = "fi",
        OpSel = "op_sel",
        OpSelHi = "op_sel_hi",
        NegLo = "neg_lo",
        NegHi = "neg_hi",
        Cbsz = "cbsz",
        Abid = "abid",
        Blgp = "blgp",
        WaitVdst = "wait_vdst",
        WaitVaVdst = "wait_va_vdst",
        WaitVmVsrc = "wait_vm_vsrc",
        WaitExp = "wait_exp",
        ByteSel = "byte_sel",
        Bitop3 = "bitop3",
        IndexKey = "index_key",
        ScaleSel = "scale_sel",
        MatrixAFmt = "matrix_a_fmt",
        MatrixBFmt = "matrix_b_fmt",
        MatrixAScale = "matrix_a_scale",
        MatrixBScale = "matrix_b_scale",
        MatrixAScaleFmt = "matrix_a_scale_fmt",
        MatrixBScaleFmt = "matrix_b_scale_fmt",
        MatrixAReuse = "matrix_a_reuse",
        MatrixBReuse = "matrix_b_reuse",
        Waitcnt = "waitcnt",
        Depctr = "depctr",
        Delay = "delay",
        Hwreg = "hwreg",
        Sendmsg = "sendmsg",
        GprIdx = "gpr_idx",
        InterpSlot = "interp_slot",
        Attr = "attr",
        ExportTarget = "export_target",
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Takes: u16 {
        /// It may be left out.
        const OPTIONAL = 1 << 0;
        /// `v0.l` and `v0.h`.
        const HALF = 1 << 1;
        /// VGPRs from v128 on.
        const ABOVE127 = 1 << 2;
        /// Vector tuples that start at an odd register.
        const ODD = 1 << 3;
        const INLINE = 1 << 4;
        const NEGATIVE = 1 << 5;
        const LITERAL = 1 << 6;
        /// Literals of more than 16 bits.
        const WIDE = 1 << 7;
        const FLOAT = 1 << 8;
        /// A label or a relocation.
        const SYMBOL = 1 << 9;
        const OFF = 1 << 10;
        /// `-x` and `|x|`.
        const NEG = 1 << 11;
        const SEXT = 1 << 12;
        /// A cache policy that does not ask for an atomic's old value.
        const NOT_RETURNING = 1 << 13;
    }
}

/// The prefixes of numbered registers.
const FILES: [&str; 4] = ["v", "a", "s", "ttmp"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// The position among the opcode's operands that it sets. None for a fixed word such as `vcc` or `offen`.
    pub operand: Option<u8>,
    pub keyword: Option<Keyword>,
    pub takes: Takes,
    /// For each of [`FILES`], bit `n - 1` says that it takes `n` registers.
    widths: [u32; FILES.len()],
    named: u128,
}

fn named_bit(register: Register) -> u128 {
    1 << (2 * register.index() + u32::from(register.count() > 1))
}

impl Slot {
    /// Whether it takes a register of this file and width. [`Takes`] has the limits on its number.
    pub fn takes_shape(&self, register: Register) -> bool {
        let file = match register.bank() {
            _ if register.is_half() => {
                return register.bank() == Bank::Vgpr && self.takes.contains(Takes::HALF);
            }
            Bank::Vgpr => 0,
            Bank::Agpr => 1,
            Bank::Sgpr => 2,
            Bank::Special if register.is_ttmp() => 3,
            Bank::Special => return self.named & named_bit(register) != 0,
        };
        self.widths[file].checked_shr(register.count() - 1).is_some_and(|bits| bits & 1 == 1)
    }

    /// Its keyword, unless it is an operand.
    pub fn modifier(&self) -> Option<Keyword> {
        self.keyword.filter(|keyword| !keyword.is_positional())
    }

    /// The role that holds its value where the opcode has no operand for it.
    pub fn extra_role(&self) -> Option<Role> {
        match self.keyword? {
            Keyword::Fi => Some(Role::Fi),
            Keyword::OpSel => Some(Role::OpSel),
            Keyword::OpSelHi => Some(Role::OpSelHi),
            _ => None,
        }
    }

    /// A slot that takes the values of both.
    pub fn union(mut self, other: &Self) -> Self {
        self.widths = std::array::from_fn(|file| self.widths[file] | other.widths[file]);
        Self { takes: self.takes | other.takes, named: self.named | other.named, ..self }
    }

    /// The numbers of registers that it takes from a bank.
    pub fn widths(&self, bank: Bank) -> impl Iterator<Item = u32> {
        (1..=32).filter(move |&count| {
            Register::new(bank, 0, count).is_some_and(|tuple| self.takes_shape(tuple))
        })
    }

    pub(crate) fn list(key: &'static str, target: Target) -> &'static [Self] {
        static KNOWN: Decoded<(&str, usize), &[Slot]> = Decoded::new();
        KNOWN.get_or_decode((key, target.index()), || {
            let slots = table::SLOTS.linked(key).field().split_whitespace().map(|slot| {
                let (class, operand) = slot.split_once(':').unwrap_or((slot, ""));
                Self { operand: operand.parse().ok(), ..Self::class(class, target) }
            });
            Vec::from_iter(slots).leak()
        })
    }

    fn class(key: &'static str, target: Target) -> Self {
        static KNOWN: Decoded<(&str, usize), Slot> = Decoded::new();
        KNOWN.get_or_decode((key, target.index()), || {
            let mut dialects =
                table::CLASSES.linked(key).fields().filter_map(|it| it.split_once(':'));
            let words = dialects.find(|(set, _)| TargetSet::numbered(set).contains(target));
            let words = words.unwrap_or_default().1.split_whitespace();
            words.fold(Self::default(), Self::with_word)
        })
    }

    fn with_word(mut self, word: &str) -> Self {
        let prefix = word.trim_end_matches(|it: char| it.is_ascii_digit());
        // `a16` is a modifier where it follows `optional`, and otherwise 16 AGPRs.
        let keyword = Keyword::from_name(word)
            .filter(|&keyword| keyword != Keyword::A16 || self.takes.contains(Takes::OPTIONAL));
        if keyword.is_some() {
            self.keyword = keyword;
        } else if let Some(file) = FILES.iter().position(|&file| file == prefix) {
            self.widths[file] |= 1 << (number::<u32>(&word[prefix.len()..]) - 1);
        } else if let Some(register) = Register::named(word) {
            self.named |= named_bit(register);
        } else {
            let mut flags = Takes::all().iter_names();
            self.takes
                .extend(flags.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|it| it.1));
        }
        self
    }
}
