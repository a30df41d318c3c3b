//! Lists code objects through the user's llvm-objdump. Only the command line does this, so that
//! opening a file in an editor runs no program.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use amdgpu_isa::{Target, WaveSize};
use itertools::Itertools;
use object::read::elf::{ElfFile64, FileHeader};
use object::{Endianness, Object, ObjectSymbol, elf};
use tempfile::NamedTempFile;

const PROGRAM_VARIABLE: &str = "LLVM_OBJDUMP";
const PROGRAMS: [&str; 3] = ["llvm-objdump-22", "llvm-objdump", "/opt/rocm/llvm/bin/llvm-objdump"];

/// The processors by their `EF_AMDGPU_MACH` number, from LLVM's `ELF.h`. A dash is a free number.
const MACHINES: &str = "\
    gfx600 gfx601 gfx700 gfx701 gfx702 gfx703 gfx704 - gfx801 gfx802 gfx803 gfx810 gfx900 gfx902 \
    gfx904 gfx906 gfx908 gfx909 gfx90c gfx1010 gfx1011 gfx1012 gfx1030 gfx1031 gfx1032 gfx1033 \
    gfx602 gfx705 gfx805 gfx1035 gfx1034 gfx90a gfx940 gfx1100 gfx1013 gfx1150 gfx1103 gfx1036 \
    gfx1101 gfx1102 gfx1200 gfx1250 gfx1151 gfx941 gfx942 - gfx1201 gfx950 - gfx9-generic \
    gfx10-1-generic gfx10-3-generic gfx11-generic gfx1152 - - gfx1153 gfx12-generic gfx1251 - - \
    - - gfx9-4-generic";
const FIRST_MACHINE: u32 = 0x20;
/// The first ABI version, of code object v4, whose flags tell "off" from "any" for XNACK.
const ABI_WITH_XNACK_MODES: u8 = 2;

/// The fields that come back as they were written. The SGPR count, for one, does not.
const KEPT_FIELDS: [&str; 8] = [
    ".amdhsa_kernel",
    ".amdhsa_group_segment_fixed_size",
    ".amdhsa_private_segment_fixed_size",
    ".amdhsa_next_free_vgpr",
    ".amdhsa_accum_offset",
    ".amdhsa_wavefront_size32",
    ".amdhsa_workgroup_processor_mode",
    ".end_amdhsa_kernel",
];

/// How much of a file [`is_code_object`] needs.
pub const MAGIC_BYTES: u64 = 64;

pub fn is_code_object(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG) || is_bundle(bytes)
}

fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(b"__CLANG_OFFLOAD_BUNDLE__") || bytes.starts_with(b"CCOB")
}

/// A code object's target, code and kernel descriptors, as assembly.
pub fn list(
    bytes: &[u8],
    given: Option<Target>,
    wave_size: Option<WaveSize>,
) -> io::Result<String> {
    if is_bundle(bytes) {
        return Err(io::Error::other(
            "it is a bundle; unpack it with `clang-offload-bundler --unbundle`",
        ));
    }
    let object = ElfFile64::<Endianness>::parse(bytes).map_err(io::Error::other)?;
    if object.elf_header().e_machine(object.endian()) != elf::EM_AMDGPU {
        return Err(io::Error::other("it is an ELF file, but not for an AMD GPU"));
    }
    let id = given.map(|target| target.to_string()).or_else(|| target_id(&object));
    let id =
        id.ok_or_else(|| io::Error::other("its header names no known processor; pass `--target`"))?;
    let mut target = id.parse::<Target>().map_err(io::Error::other)?;

    let file = temporary(bytes)?;
    let symbols = object.symbols().chain(object.dynamic_symbols()).filter_map(|it| it.name().ok());
    let kernels = symbols.filter(|name| name.ends_with(".kd") && !name.contains(['"', '\\', '\n']));
    let kernels = kernels.unique().join(",");
    let mut descriptors = String::new();
    if !kernels.is_empty() {
        // The names of a library's kernels are too long for a command line.
        let options = temporary(format!("\"--disassemble-symbols={kernels}\"").as_bytes())?;
        let mut from_file = OsString::from("@");
        from_file.push(options.path());
        let is_kept = |line: &&str| {
            line.split_whitespace().next().is_some_and(|it| KEPT_FIELDS.contains(&it))
        };
        for line in objdump(file.path(), target, &["-D".into(), from_file])?.lines().filter(is_kept)
        {
            let _ = writeln!(descriptors, "{line}");
        }
    }
    let declared = descriptors.contains("wavefront_size32 0").then_some(WaveSize::Wave64);
    let wave_size = wave_size.or(declared).filter(|&size| target.processor.supports(size));
    target.wave_size = wave_size.unwrap_or(target.wave_size);
    let listing = objdump(file.path(), target, &["-d".into()])?;
    let code = listing.find("Disassembly of section").map_or("", |start| &listing[start..]);
    Ok(format!(".amdgcn_target \"amdgcn-amd-amdhsa--{id}\"\n{code}\n{descriptors}"))
}

fn target_id(object: &ElfFile64<Endianness>) -> Option<String> {
    let header = object.elf_header();
    let flags = header.e_flags(object.endian()).0;
    let machine = (flags & 0xff).checked_sub(FIRST_MACHINE)?;
    let name = MACHINES.split(' ').nth(machine as usize).filter(|&name| name != "-")?;
    let xnack = match flags & 0x300 {
        _ if header.e_ident.abi_version < ABI_WITH_XNACK_MODES => "",
        0x200 => ":xnack-",
        0x300 => ":xnack+",
        _ => "",
    };
    Some(format!("{name}{xnack}"))
}

fn temporary(bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    file.write_all(bytes)?;
    Ok(file)
}

fn objdump(file: &Path, target: Target, options: &[OsString]) -> io::Result<String> {
    let named = std::env::var_os(PROGRAM_VARIABLE);
    for program in named.map_or_else(|| PROGRAMS.map(OsString::from).to_vec(), |named| vec![named])
    {
        let mut command = Command::new(&program);
        command.arg(format!("--mcpu={}", target.processor.name()));
        command.arg(format!("--mattr=+wavefrontsize{}", target.wave_size.lanes()));
        let output = match command.args(options).arg(file).stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            output => output?,
        };
        // One that is too old for the processor only warns, and then decodes for another.
        let complaints = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() || complaints.contains("not a recognized processor") {
            let first = complaints.lines().next().unwrap_or_default();
            return Err(io::Error::other(format!("{} failed: {first}", program.display())));
        }
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let message =
        format!("llvm-objdump was not found; install it, or name it in {PROGRAM_VARIABLE}");
    Err(io::Error::other(message))
}
