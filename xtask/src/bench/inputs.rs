//! Seeded inputs of each shape. They are written without waits, which the product's `--fix` then adds.

use std::fmt::{self, Write};

use clap::ValueEnum;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    /// Kernels of 600 lines.
    ManyKernels,
    /// The same for gfx1200, where VOPD applies.
    Rdna,
    /// One kernel, with a loop every 300 lines.
    OneKernel,
    /// Registers named through `.set`.
    Symbolic,
    /// Macros and repeats that give five times as many instructions as the file has lines.
    Macros,
    /// Almost no line occurs twice.
    LowRepetition,
    /// The output of `llvm-objdump -d`.
    Listing,
    /// MIR after register allocation.
    Mir,
    /// MIR before it.
    VirtualMir,
    /// One function of MIR after register allocation.
    OneMir,
    /// One function of MIR before it.
    OneVirtualMir,
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl Shape {
    pub fn processor(self) -> &'static str {
        if self == Self::Rdna { "gfx1200" } else { "gfx942" }
    }

    pub fn is_mir(self) -> bool {
        matches!(self, Self::Mir | Self::OneMir) || self.is_virtual()
    }

    pub fn is_virtual(self) -> bool {
        matches!(self, Self::VirtualMir | Self::OneVirtualMir)
    }

    /// Text that comes to about this many lines once it has its waits and its macros are expanded.
    pub fn generate(self, lines: usize, seed: u64) -> String {
        let mut writer =
            Writer { shape: self, random: Rng::with_seed(seed), text: String::new(), values: 0 };
        let lines = if self.is_virtual() { lines } else { lines * 7 / 8 };
        let is_one = matches!(self, Self::OneKernel | Self::OneMir | Self::OneVirtualMir);
        let kernels = if is_one { 1 } else { lines.div_ceil(KERNEL_LINES) };
        writer.prelude();
        for kernel in 0..kernels {
            match self.is_mir() {
                true => writer.mir_function(kernel, lines / kernels),
                false => writer.kernel(kernel, lines / kernels),
            }
        }
        writer.text
    }
}

/// Writes one wait or nop in twenty twice, so that the rewrites which remove them have work at every size.
pub fn with_spare_waits(text: &str) -> String {
    let mut random = Rng::with_seed(1);
    let mut copies = |line: &str| {
        let code = line.trim_start().to_lowercase();
        1 + usize::from(
            (code.starts_with("s_wait") || code.starts_with("s_nop")) && random.u8(..20) == 0,
        )
    };
    text.split_inclusive('\n').map(|line| line.repeat(copies(line))).collect()
}

const KERNEL_LINES: usize = 525;
const LOOP_LINES: usize = 262;

/// An instruction in assembly, in allocated MIR, and for gfx1200 where that differs. `D` is a
/// destination, `V` a source, `S` a scalar register and `K` a constant.
const MIX: [(usize, &str, &str, Option<&str>); 9] = [
    (
        8,
        "v_add_f32_e32 @D, @V, @V",
        "@D = V_ADD_F32_e32 @V, @V, implicit $mode, implicit $exec",
        None,
    ),
    (
        8,
        "v_mul_f32_e32 @D, @V, @V",
        "@D = V_MUL_F32_e32 @V, @V, implicit $mode, implicit $exec",
        None,
    ),
    (4, "v_and_b32_e32 @D, @K, @V", "@D = V_AND_B32_e32 @K, @V, implicit $exec", None),
    (3, "v_mov_b32_e32 @D, @V", "@D = V_MOV_B32_e32 @V, implicit $exec", None),
    (1, "v_rcp_f32_e32 @D, @V", "@D = V_RCP_F32_e32 @V, implicit $mode, implicit $exec", None),
    (
        2,
        "global_load_dword @D, v0, s[0:1] offset:@K",
        "@D = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, @K, 0, implicit $exec",
        Some("global_load_b32 @D, v0, s[0:1] offset:@K"),
    ),
    (
        1,
        "global_store_dword v0, @V, s[2:3] offset:@K",
        "GLOBAL_STORE_DWORD_SADDR $vgpr0, @V, $sgpr2_sgpr3, @K, 0, implicit $exec",
        Some("global_store_b32 v0, @V, s[2:3] offset:@K"),
    ),
    (
        2,
        "ds_read_b32 @D, v1 offset:@K",
        "@D = DS_READ_B32_gfx9 $vgpr1, @K, 0, implicit $exec",
        Some("ds_load_b32 @D, v1 offset:@K"),
    ),
    (3, "s_add_i32 @S, @S, @K", "@S = S_ADD_I32 @S, @K, implicit-def $scc", None),
];

const MACROS: &str = r"
.macro accumulate sum, item, offset=0
  ds_read_b32 v[\item], v1 offset:\offset
  v_mul_f32_e32 v[\item+1], v[\sum], v[\sum]
  v_add_f32_e32 v[\sum], v[\item], v[\item+1]
.endm
.macro tile first
  .set item, \first
  .rept 4
    v_mul_f32_e32 v[item], v[item+1], v[item]
    .if item & 1
      v_mov_b32_e32 v[item+1], v[item]
    .endif
    .set item, item+1
  .endr
.endm
";

struct Writer {
    shape: Shape,
    random: Rng,
    text: String,
    /// The virtual registers so far.
    values: usize,
}

impl Writer {
    fn line(&mut self, line: impl fmt::Display) {
        writeln!(self.text, "{line}").expect("a string grows");
    }

    fn prelude(&mut self) {
        let processor = self.shape.processor();
        if self.shape.is_mir() {
            return self.line(format_args!("# RUN: llc -mcpu={processor} -mattr=-xnack %s"));
        }
        let features = if self.shape == Shape::Rdna { "" } else { ":xnack-" };
        self.line(format_args!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}{features}\"\n.text"
        ));
        match self.shape {
            Shape::Symbolic => {
                self.line(".set base, 0\n.set tile0, base\n.set tile1, base+8\n.set tile2, base+16")
            }
            Shape::Macros => self.line(MACROS),
            _ => {}
        }
    }

    fn kernel(&mut self, kernel: usize, lines: usize) {
        self.line(format_args!(
            ".globl kernel{kernel}\n.type kernel{kernel},@function\nkernel{kernel}:"
        ));
        for block in 0..lines.div_ceil(LOOP_LINES) {
            self.line(format_args!(".Lloop{kernel}_{block}:"));
            let lines = LOOP_LINES.min(lines - block * LOOP_LINES);
            if self.shape == Shape::Macros {
                (0..lines / 5).for_each(|_| self.call());
            } else {
                (0..lines).for_each(|_| self.instruction());
            }
            self.line(format_args!(
                "  s_cmp_lt_i32 s4, s5\n  s_cbranch_scc1 .Lloop{kernel}_{block}"
            ));
        }
        self.line("  s_endpgm");
    }

    fn call(&mut self) {
        let (low, high, offset) =
            (self.random.u8(2..8), self.random.u8(8..16), 4 * self.random.u8(..8));
        match self.random.bool() {
            true => self.line(format_args!("  accumulate {low}, {high}, {offset}")),
            false => self.line(format_args!("  tile {high}")),
        }
    }

    fn mir_function(&mut self, kernel: usize, lines: usize) {
        self.line(format_args!("---\nname: kernel{kernel}\nmachineFunctionInfo:\n  isEntryFunction: true\n  occupancy: 4\nbody: |\n  bb.0:"));
        if self.shape.is_virtual() {
            self.line("    %0:vgpr_32 = COPY $vgpr0");
            self.values = 1;
        }
        let loops = lines.div_ceil(KERNEL_LINES);
        for block in (1..).step_by(2).take(loops) {
            (0..lines / loops / 2).for_each(|_| self.instruction());
            self.line(format_args!("  bb.{block}:"));
            (0..(lines / loops).div_ceil(2)).for_each(|_| self.instruction());
            self.line(format_args!("    S_CBRANCH_SCC1 %bb.{block}, implicit $scc"));
            self.line(format_args!("  bb.{}:", block + 1));
        }
        self.line("    S_ENDPGM 0\n...");
    }

    fn instruction(&mut self) {
        let mut weighted = MIX.iter().flat_map(|form| std::iter::repeat_n(form, form.0));
        let &(_, assembly, mir, rdna) =
            weighted.nth(self.random.usize(..32)).expect("the weights sum to 32");
        let (indentation, form) = match self.shape {
            shape if shape.is_mir() => ("    ", mir),
            Shape::Rdna => ("  ", rdna.unwrap_or(assembly)),
            _ => ("  ", assembly),
        };
        let mut pieces = form.split('@');
        let mut line = format!("{indentation}{}", pieces.next().unwrap_or(""));
        for (kind, rest) in pieces.map(|piece| piece.split_at(1)) {
            line += &(self.operand(kind) + rest);
        }
        self.values += usize::from(form.contains("@D"));
        self.line(line);
    }

    /// About seven lines in ten repeat an earlier one at 100,000 lines, as in compiler output.
    fn operand(&mut self, kind: &str) -> String {
        let (registers, constants) =
            if self.shape == Shape::LowRepetition { (250, 1000) } else { (24, 16) };
        let number = self.random.usize(2..registers);
        match (kind, self.shape) {
            ("K", _) => (4 * self.random.u32(..constants)).to_string(),
            ("S", shape) if shape.is_mir() => format!("$sgpr{}", 4 + number % 16),
            ("S", _) => format!("s{}", 4 + number % 16),
            ("D", shape) if shape.is_virtual() => format!("%{}:vgpr_32", self.values),
            (_, shape) if shape.is_virtual() => {
                format!("%{}", self.values.saturating_sub(number * 2))
            }
            (_, shape) if shape.is_mir() => format!("$vgpr{number}"),
            (_, Shape::Symbolic) => format!("v[tile{}+{}]", number / 8, number % 8),
            _ => format!("v{number}"),
        }
    }
}
