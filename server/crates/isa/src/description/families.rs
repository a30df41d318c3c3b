//! Comparisons, conversions, matrix products and image accesses, whose mnemonics are regular.

use super::{Name, many, one};

pub(super) fn comparison(name: &Name) -> Option<String> {
    let [unit, kind, condition] = name.words[..] else { return None };
    let operand = *name.types.first()?;
    let is_float = operand.starts_with('f');
    let result = match (unit, kind) {
        ("s", _) => "sets SCC",
        (_, "cmpx" | "cmpsx") => "writes the lane mask to EXEC",
        _ => "writes a lane mask",
    };
    let test = match condition {
        "class" => {
            return Some(format!(
                "Tests whether {} is in a class that a mask lists, and {result}.",
                one(operand)?
            ));
        }
        "f" => return Some(format!("Is false for any two {}, and {result}.", many(operand)?)),
        "t" | "tru" => {
            return Some(format!("Is true for any two {}, and {result}.", many(operand)?));
        }
        "eq" => "`a == b`",
        "lg" if is_float => "`a < b || a > b`",
        "ne" | "lg" => "`a != b`",
        "lt" => "`a < b`",
        "le" => "`a <= b`",
        "gt" => "`a > b`",
        "ge" => "`a >= b`",
        "neq" => "`!(a == b)`",
        "nlg" => "`!(a < b || a > b)`",
        "nlt" => "`!(a < b)`",
        "nle" => "`!(a <= b)`",
        "ngt" => "`!(a > b)`",
        "nge" => "`!(a >= b)`",
        "o" => "neither being a NaN",
        "u" => "either being a NaN",
        _ => return None,
    };
    let operands = match kind {
        "cmpk" => format!("{} with a 16-bit constant", one(operand)?),
        _ => format!("two {}", many(operand)?),
    };
    let signals = if kind.starts_with("cmps") { " Any NaN raises an exception." } else { "" };
    Some(format!("Compares {operands} for {test}, and {result}.{signals}"))
}

pub(super) fn conversion(name: &Name) -> Option<String> {
    let [result, source] = name.types[..] else { return None };
    let (mut count, mut manner) = (None, String::new());
    for &word in &name.words[2..] {
        count = count.or(match word {
            "pk8" => Some("eight"),
            "pk16" => Some("sixteen"),
            "pk32" | "2xpk16" => Some("32"),
            _ => word.starts_with("pk").then_some("two"),
        });
        manner += match word {
            "floor" | "flr" => ", rounding down",
            "nearest" | "rpi" => ", rounding halves up",
            "rtz" | "pkrtz" => ", rounding toward zero",
            "norm" | "pknorm" => ", normalised so that 1.0 is the largest",
            "sr" => ", with stochastic rounding",
            "hi" => ", from the high half of the source",
            "scale" => ", with a block scale",
            "scalef32" => ", scaled by the exponent of a 32-bit float",
            _ => "",
        };
    }
    Some(match count {
        Some(count) => format!("Converts {count} {} to {}{manner}.", many(source)?, many(result)?),
        None => format!("Converts {} to {}{manner}.", one(source)?, one(result)?),
    })
}

pub(super) fn matrix(name: &Name) -> Option<String> {
    let shape = name.words.iter().find(|word| word.matches('x').count() >= 2)?;
    // Older mnemonics join the input type to the shape: `32x32x8f16`.
    let mut sides = shape.splitn(3, 'x');
    let (rows, columns, rest) = (sides.next()?, sides.next()?, sides.next()?);
    let (depth, joined) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
    let is_mixed = name.has("bf16f32");
    let (sum, inputs) = match is_mixed {
        true => ("f32", &name.types[..]),
        false => (*name.types.first()?, &name.types[1..]),
    };
    let inputs = match *inputs {
        [a, b] if a != b => format!("{} and {}", many(a)?, many(b)?),
        [input, ..] => many(input)?,
        [] => many(joined)?,
    };
    let article = |side| if side == "8" { "an" } else { "a" };
    let is_sparse = matches!(name.words[1], "smfmac" | "swmmac");
    let sparse = if is_sparse { "sparse " } else { "" };
    let mut text = format!(
        "Multiplies a {sparse}{rows}×{depth} by {} {depth}×{columns} matrix of {inputs}, and adds a matrix of {}",
        article(depth),
        many(sum)?
    );
    for &word in &name.words {
        match word {
            "2b" | "4b" | "16b" => {
                text += &format!(", for each of {} blocks", word.trim_end_matches('b'))
            }
            "scale" | "scale16" => text += ", with a scale for each block of the inputs",
            "bf16f32" => text += ", giving BF16 floats",
            _ => {}
        }
    }
    Some(text + ".")
}

pub(super) fn image(name: &Name) -> Option<String> {
    let action = match *name.words.get(1)? {
        "sample" => "Samples an image",
        "gather4" => "Gathers one channel of the four texels around a point",
        "gather4h" => "Gathers one channel of four texels in a row",
        "load" => "Loads a texel, without a sampler",
        "store" => "Stores a texel",
        _ => return None,
    };
    let details = name.words[2..].iter().map(|&word| {
        Some(match word {
            "b" => "with a bias on the level of detail",
            "c" => "with a depth comparison",
            "cd" => "with coarse gradients",
            "cl" => "with a limit on the level of detail",
            "d" => "with gradients",
            "g16" => "with 16 bits for each gradient",
            "l" => "at a given level of detail",
            "lz" => "at mip level 0",
            "mip" => "at a given mip level",
            "o" => "with a texel offset",
            "pck" => "with no format conversion",
            "sgn" => "extending its sign",
            _ => return None,
        })
    });
    let parts: Option<Vec<&str>> = [Some(action)].into_iter().chain(details).collect();
    Some(parts?.join(", ") + ".")
}
