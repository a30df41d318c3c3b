//! Random MIR functions on so few registers that most instructions depend on a recent one.

use std::fmt::Write;

use amdgpu_isa::{
    Banks, Class, Feature, Generation, Kind, Opcode, OperandInfo, Register, Role, Target, WaveSize,
};
use fastrand::Rng;

/// One or more opcodes of each kind that a rule names. Those that a processor lacks are left out.
const OPCODES: &str = "
    V_MOV_B32_e32 V_ADD_F32_e32 V_MUL_F32_e64 V_FMA_F32_e64 V_FMAC_F32_e32 V_FMA_F64_e64 V_NOP_e32 V_RCP_F32_e32 V_SQRT_F32_e32
    V_CMP_EQ_U32_e32 V_CMP_EQ_U32_e64 V_CMPX_EQ_U32_e32 V_CMPX_EQ_U32_nosdst_e32 V_CNDMASK_B32_e32 V_CNDMASK_B32_e64
    V_ADD_CO_U32_e64 V_ADDC_U32_e32 V_ADDC_U32_e64 V_DIV_FMAS_F32_e64 V_READLANE_B32 V_READFIRSTLANE_B32
    V_WRITELANE_B32 V_MOV_B32_dpp V_ADD_F32_dpp V_ADD_F32_sdwa V_PK_ADD_F16 V_DOT2_F32_F16 V_PERMLANE16_B32_e64
    V_PERMLANE16_SWAP_B32_e32 V_ACCVGPR_READ_B32_e64 V_ACCVGPR_WRITE_B32_e64
    V_MFMA_F32_4X4X1F32_e64 V_MFMA_F32_16X16X4F32_e64 V_MFMA_F32_16X16X16F16_e64 V_MFMA_F32_32X32X8F16_e64
    V_MFMA_F32_4X4X4F16_vgprcd_e64 V_MFMA_F32_16X16X16F16_vgprcd_e64 V_MFMA_F32_16X16X4F32_vgprcd_e64
    V_MFMA_F64_4X4X4F64_vgprcd_e64 V_MFMA_F64_16X16X4F64_vgprcd_e64 V_MFMA_F32_16X16X32_F16_vgprcd_e64
    V_WMMA_F32_16X16X16_F16_twoaddr_w32 V_WMMA_F32_16X16X16_F16_w32_twoaddr V_WMMA_F32_16X16X32_F16_w32_twoaddr
    V_WMMA_I32_16X16X64_IU8_w32_twoaddr
    S_MOV_B32 S_MOV_B64 S_ADD_U32 S_AND_B64 S_AND_SAVEEXEC_B64 S_AND_SAVEEXEC_B32 S_CSELECT_B32 S_NOP S_BARRIER
    S_SETREG_B32 S_GETREG_B32 S_MOVRELS_B32 S_SENDMSG S_LOAD_DWORD_IMM S_LOAD_DWORDX2_IMM S_BUFFER_LOAD_DWORD_IMM
    BUFFER_LOAD_DWORD_OFFEN BUFFER_STORE_DWORD_OFFEN BUFFER_STORE_DWORDX4_OFFEN
    GLOBAL_LOAD_DWORD GLOBAL_LOAD_DWORDX2_SADDR GLOBAL_STORE_DWORD GLOBAL_STORE_DWORDX4 GLOBAL_ATOMIC_ADD_RTN
    FLAT_LOAD_DWORD FLAT_STORE_DWORD DS_READ_B32 DS_READ_B64 DS_WRITE_B32 DS_READ_B32_gfx9 DS_WRITE_B32_gfx9 EXP
";

/// How many registers of each bank are in play, unless an operand is wider.
const POOL: u32 = 8;

pub struct Generator {
    target: Target,
    opcodes: Vec<Opcode>,
    rng: Rng,
}

impl Generator {
    pub fn new(target: Target, seed: u64) -> Self {
        let known = OPCODES
            .split_whitespace()
            .filter_map(|name| Opcode::from_mir_name(name, target.processor));
        let fits_wave = |opcode: &Opcode| {
            target.wave_size == WaveSize::Wave32 || !opcode.class().contains(Class::WMMA)
        };
        // LLVM leaves out the export priority sequence in a compute shader, which these functions are.
        let suits_compute = |opcode: &Opcode| {
            !(opcode.class().contains(Class::EXP) && target.has(Feature::RequiredExportPriority))
        };
        Self {
            target,
            opcodes: known
                .filter(|opcode| opcode.is_available())
                .filter(fits_wave)
                .filter(suits_compute)
                .collect(),
            rng: Rng::with_seed(seed),
        }
    }

    /// The body of a function: straight-line code, a skipped block, a diamond or a loop.
    pub fn body(&mut self) -> String {
        let shapes: [&[&str]; 4] = [
            &["S_ENDPGM 0"],
            &["S_CBRANCH_SCC0 %bb.2, implicit $scc", "", "S_ENDPGM 0"],
            &["S_CBRANCH_SCC0 %bb.2, implicit $scc", "S_BRANCH %bb.3", "", "S_ENDPGM 0"],
            &["", "S_CBRANCH_SCC0 %bb.1, implicit $scc", "S_ENDPGM 0"],
        ];
        let endings = shapes[self.rng.usize(..shapes.len())];
        let mut body = String::new();
        for (block, ending) in endings.iter().enumerate() {
            _ = writeln!(body, "  bb.{block}:");
            for _ in 0..self.rng.usize(1..=16 / endings.len()) {
                _ = writeln!(body, "    {}", self.instruction());
            }
            _ = writeln!(body, "    {ending}");
        }
        body
    }

    fn instruction(&mut self) -> String {
        let opcode = self.opcodes[self.rng.usize(..self.opcodes.len())];
        // A VALU has room for one scalar source.
        let has_scalar = |info: &OperandInfo| !info.is_definition && info.banks == Banks::SCALAR;
        let mut bus_is_free = !opcode.operands().iter().any(has_scalar)
            && !opcode.implicit_reads().iter().any(|read| read.overlaps(Register::VCC));
        let mut texts: Vec<String> = Vec::new();
        for info in opcode.operands() {
            let text = match info.tied_to.and_then(|to| texts.get(usize::from(to))) {
                Some(tied) => tied.clone(),
                None => self.operand(opcode, info, &mut bus_is_free),
            };
            texts.push(text);
        }
        let mut sources =
            texts.split_off(opcode.operands().iter().filter(|info| info.is_definition).count());
        let implicit = |word: &str, register: &Register| {
            format!("{word} ${}", register.to_string().replace("flat_scratch", "flat_scr"))
        };
        sources.extend(
            opcode.implicit_writes().iter().map(|register| implicit("implicit-def", register)),
        );
        sources
            .extend(opcode.implicit_reads().iter().map(|register| implicit("implicit", register)));
        let results = if texts.is_empty() { String::new() } else { texts.join(", ") + " = " };
        format!("{results}{} {}", opcode.name(), sources.join(", "))
    }

    fn operand(&mut self, opcode: Opcode, info: &OperandInfo, bus_is_free: &mut bool) -> String {
        let count = u32::from(info.bits_in(self.target.wave_size)).div_ceil(32);
        let is_plain_valu = opcode.class().contains(Class::VALU)
            && !opcode.class().intersects(Class::MAI | Class::WMMA | Class::DPP | Class::SDWA);
        let may_be_scalar =
            is_plain_valu && info.role == Role::Src0 && info.banks.contains(Banks::SCALAR);
        match info.banks {
            banks if banks.is_empty() => self.immediate(opcode, info.role).to_string(),
            Banks::SCALAR
                if info.role == Role::Soffset
                    && self.target.generation() < Generation::Gfx12
                    && self.rng.bool() =>
            {
                "0".to_owned()
            }
            Banks::SCALAR if opcode.kind() == Kind::WriteLane && info.role == Role::Src0 => {
                "0".to_owned()
            }
            Banks::SCALAR => self.scalar(opcode, info, count),
            _ if may_be_scalar && self.rng.u8(..3) == 0 && std::mem::take(bus_is_free) => {
                self.scalar(opcode, info, count)
            }
            banks if banks.contains(Banks::VGPR) => self.tuple("vgpr", count),
            _ => self.tuple("agpr", count),
        }
    }

    fn scalar(&mut self, opcode: Opcode, info: &OperandInfo, count: u32) -> String {
        let is_salu =
            opcode.class().contains(Class::SALU) && opcode.kind() != Kind::ScalarMoveRelative;
        let special: &[&str] = match count {
            1 if is_salu => &["$m0", "$vcc_lo", "$exec_lo"],
            2 if is_salu => &["$vcc", "$exec"],
            1 if info.is_lane_mask => &["$vcc_lo"],
            2 if info.is_lane_mask => &["$vcc"],
            _ => &[],
        };
        match self.rng.choice(special).filter(|_| self.rng.u8(..3) == 0) {
            Some(name) => (*name).to_owned(),
            None => self.tuple("sgpr", count),
        }
    }

    fn tuple(&mut self, bank: &str, count: u32) -> String {
        let step = count.next_power_of_two().min(if bank == "sgpr" { 4 } else { 2 });
        let first = self.rng.u32(..POOL / step) * step;
        format!(
            "${}",
            (first..first + count)
                .map(|index| format!("{bank}{index}"))
                .collect::<Vec<_>>()
                .join("_")
        )
    }

    fn immediate(&mut self, opcode: Opcode, role: Role) -> u32 {
        const WHOLE_REGISTER: u32 = 6;
        match role {
            Role::Simm16 if opcode.kind() == Kind::Nop => self.rng.u32(..4),
            Role::Simm16 if opcode.kind() == Kind::SendMessage => 1,
            Role::Simm16 => self.rng.u32(2..4),
            Role::DstSel => self.rng.u32(WHOLE_REGISTER - 1..=WHOLE_REGISTER),
            Role::Src0Sel | Role::Src1Sel => WHOLE_REGISTER,
            Role::Src0Modifiers | Role::Src1Modifiers | Role::Src2Modifiers
                if opcode.class().contains(Class::VOP3P) =>
            {
                8
            }
            Role::RowMask | Role::BankMask | Role::En => 15,
            Role::Tgt => [0, 12][self.rng.usize(..2)],
            _ => 0,
        }
    }
}
