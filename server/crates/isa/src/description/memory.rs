//! Loads, stores and atomics, which are the same in every address space.

use super::{Name, many, one};

pub(super) fn describe(name: &Name) -> Option<String> {
    let (space, words) = match name.words[..] {
        ["s", "buffer", ref rest @ ..] | ["buffer" | "tbuffer", ref rest @ ..] => {
            ("a buffer", rest)
        }
        ["s", "scratch", ref rest @ ..] | ["scratch", ref rest @ ..] => ("scratch memory", rest),
        ["s" | "global" | "cluster", ref rest @ ..] => ("global memory", rest),
        ["flat", ref rest @ ..] => ("global, LDS or scratch memory", rest),
        ["image", ref rest @ ..] => ("an image", rest),
        ["ds", ref rest @ ..] => ("LDS", rest),
        _ => return None,
    };
    let text = match *words.first()? {
        "load" | "read" | "read2" | "read2st64" => format!("Loads {} from {space}", size(name)?),
        "store" | "write" | "write2" | "write2st64" => format!("Stores {} to {space}", size(name)?),
        _ => format!("Atomically {} in {space}", atomic(name, words)?),
    };
    let is_load = text.starts_with("Loads");
    let details = name.words.iter().map(|&word| detail(name, word, is_load));
    Some(text + &details.collect::<String>() + ".")
}

fn size(name: &Name) -> Option<String> {
    let word = |word: &&str| {
        Some(match *word {
            "byte" | "b8" => "a byte".to_owned(),
            "ubyte" | "u8" => "an unsigned byte".to_owned(),
            "sbyte" | "i8" => "a signed byte".to_owned(),
            "short" => "16 bits".to_owned(),
            "ushort" | "u16" => one("u16")?,
            "sshort" | "i16" => one("i16")?,
            "dword" => "32 bits".to_owned(),
            "x" => "one formatted channel".to_owned(),
            "xy" | "xyz" | "xyzw" => format!("{} formatted channels", word.len()),
            "block" => "the VGPRs that M0 selects from a block of 32".to_owned(),
            _ => match word.strip_prefix("dwordx") {
                Some(count) => format!("{} bits", 32 * count.parse::<u32>().ok()?),
                None => format!("{} bits", word.strip_prefix('b')?.parse::<u32>().ok()?),
            },
        })
    };
    name.words.iter().chain(&name.types).find_map(word)
}

fn atomic(name: &Name, words: &[&str]) -> Option<String> {
    let is_operation = |word: &&&str| {
        !matches!(
            **word,
            "atomic"
                | "rtn"
                | "src2"
                | "x2"
                | "num"
                | "flt"
                | "int"
                | "uint"
                | "2addr"
                | "stride64"
        )
    };
    let operation = Vec::from_iter(words.iter().filter(is_operation).copied()).join("_");
    // Older mnemonics have no type, but a letter before the operation or a word after it.
    let letter = match &*operation {
        "smin" | "smax" => 'i',
        "fmin" | "fmax" | "fcmpswap" => 'f',
        "and" | "or" | "xor" | "swap" | "cmpswap" => 'b',
        _ if name.has("flt") => 'f',
        _ if name.has("int") => 'i',
        _ => 'u',
    };
    let implied = format!("{letter}{}", if name.has("x2") { 64 } else { 32 });
    let operand = name.types.last().copied().unwrap_or(&implied);
    let (one, many) = (one(operand)?, many(operand)?);
    Some(match &*operation {
        "add" => format!("adds to {one}"),
        "and" | "or" | "xor" => {
            format!("takes the bitwise {} with {one}", operation.to_uppercase())
        }
        "cmpswap" | "fcmpswap" | "cmpst" | "cmpstore" => format!("compares and swaps {one}"),
        "cond_sub" => format!("subtracts, unless that would go below zero, from {one}"),
        "csub" | "sub_clamp" => format!("subtracts, stopping at zero, from {one}"),
        "dec" => format!("decrements, wrapping to a limit, {one}"),
        "inc" => format!("increments, wrapping at a limit, {one}"),
        "max" | "smax" | "umax" | "fmax" => format!("keeps the larger of two {many}"),
        "min" | "smin" | "umin" | "fmin" => format!("keeps the smaller of two {many}"),
        "mskor" => format!("clears a mask of bits, and sets others, of {one}"),
        "ordered_add" => format!("adds, in the order of the waves, to {one}"),
        "pk_add" => format!("adds to a pair of {many}"),
        "rsub" => format!("subtracts from the operand {one}"),
        "sub" => format!("subtracts from {one}"),
        "swap" | "storexchg" | "wrxchg" | "wrxchg2" | "wrxchg2st64" => format!("exchanges {one}"),
        "wrap" => format!("subtracts, or adds if that would go below zero, on {one}"),
        _ => return None,
    })
}

fn detail(name: &Name, word: &str, is_load: bool) -> &'static str {
    match word {
        "s" => ", through the scalar cache",
        "tbuffer" => ", in the format that the instruction names",
        "cluster" => ", for several workgroups of a cluster at once",
        "addtid" => ", at an address that goes by the lane number",
        "async" => ", asynchronously",
        "lds" if is_load => ", straight into LDS",
        "lds" => ", straight from LDS",
        "d16" if name.has("hi") && is_load => ", into the high half of a VGPR",
        "d16" if name.has("hi") => ", from the high half of a VGPR",
        "d16" if name.has("format") => ", with 16 bits for each",
        "d16" => ", into the low half of a VGPR",
        "monitor" => ", and watches the address for a change",
        "tr" | "tr4" | "tr6" | "tr8" | "tr16" => ", transposing a matrix across the lanes",
        "2addr" if name.has("stride64") => "",
        "2addr" | "read2" | "write2" | "wrxchg2" => ", at each of two addresses",
        "stride64" | "read2st64" | "write2st64" | "wrxchg2st64" => {
            ", at each of two addresses, whose offsets count 64 elements"
        }
        "src2" => ", with the other operand also in LDS",
        "rtn" => ", and returns the old value",
        _ => "",
    }
}
