//! Every rule, and those about the check itself.

use std::sync::LazyLock;

use amdgpu_program::{Example, Rule, Severity};
use itertools::Itertools;

/// Each family of codes, and what it holds.
pub const FAMILIES: [(&str, &str); 7] = [
    ("syntax", "What the assembler or the MIR parser would reject."),
    ("hazard", "Wait states and other remedies that the hardware leaves to software."),
    ("wait", "Waits on counters, for results that are still in flight."),
    ("vopd", "Pairs of instructions that cannot be issued together."),
    ("resource", "Registers or LDS used beyond what the kernel declares or the target has."),
    ("coverage", "Something could not be analysed, and why."),
    ("perf", "Hints at faster code. `check` reports and fixes them only when they are selected."),
];

/// Every rule, by family and then by code.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| gather().collect());
    RULES.iter().copied()
}

fn gather() -> impl Iterator<Item = &'static Rule> {
    let own = [&NO_TARGET, &ASSUMED_TARGET, &BAD_COMMENT, &UNUSED_SILENCER, &NOT_CHECKED];
    let all = itertools::chain!(
        own,
        amdgpu_lower::asm::rules(),
        amdgpu_lower::mir::rules(),
        amdgpu_hazards::rules(),
        amdgpu_resources::rules(),
        amdgpu_tuning::rules(),
    );
    let order = |rule: &Rule| FAMILIES.iter().position(|(name, _)| *name == family(rule));
    all.unique_by(|rule| rule.code).sorted_by_key(|rule| (order(rule), rule.code))
}

pub fn family(rule: &Rule) -> &'static str {
    rule.code.split_once('/').map_or(rule.code, |(family, _)| family)
}

pub fn is_hint(rule: &Rule) -> bool {
    family(rule) == "perf"
}

/// Whether the rule says that a whole file, or a whole analysis of it, was skipped.
pub fn means_unchecked(rule: &Rule) -> bool {
    [NO_TARGET.code, NOT_CHECKED.code, amdgpu_lower::asm::LIMIT.code].contains(&rule.code)
}

/// The first sentence of the explanation, on one line.
pub fn summary(rule: &Rule) -> String {
    let mut words = rule.explanation.split_whitespace();
    words.by_ref().take_while_inclusive(|word| !word.ends_with('.')).join(" ")
}

/// Refuses a prefix that no code has, since a misspelt one would silently select nothing.
pub fn parse_prefix(prefix: &str) -> Result<String, String> {
    let prefix = prefix.trim().to_ascii_lowercase();
    let is_family = FAMILIES.iter().any(|(name, _)| *name == prefix);
    if is_family || !prefix.is_empty() && rules().any(|rule| rule.code.starts_with(&prefix)) {
        return Ok(prefix);
    }
    let codes = rules().map(|rule| rule.code).chain(FAMILIES.map(|(name, _)| name)).collect_vec();
    let by_name = codes.iter().copied().find(|code| code.ends_with(&format!("/{prefix}")));
    Err(match by_name.or_else(|| similar::get_close_matches(&*prefix, &codes, 1, 0.7).pop()) {
        Some(code) => format!("no code starts with `{prefix}`; did you mean `{code}`?"),
        None => format!("no code starts with `{prefix}`; `amdgpu-analyzer explain` lists them"),
    })
}

const OWN_SOURCE: &str = "This tool.";

pub static NO_TARGET: Rule = Rule {
    code: "coverage/no-target",
    severity: Severity::Warning,
    explanation: "Nothing says which processor the file is for, so it was not checked. Name one with \
        `--target`, a comment `amdgpu-analyzer: target=gfx942`, `default-target` in \
        `amdgpu-analyzer.toml`, an `.amdgcn_target` directive, or MIR's `target-cpu` attribute.",
    targets: "All",
    source: OWN_SOURCE,
    example: Example {
        options: "",
        bad: "s_endpgm\n",
        good: "; amdgpu-analyzer: target=gfx942\ns_endpgm\n",
    },
};

pub static ASSUMED_TARGET: Rule = Rule {
    code: "coverage/assumed-target",
    severity: Severity::Hint,
    explanation: "The target was taken from the file's path, because nothing else names one. The \
        processor name that is nearest the end of the path counts. This note does not change the \
        exit status.",
    targets: "All",
    source: OWN_SOURCE,
    example: Example {
        options: "--stdin-path gfx942/copy.s",
        bad: "s_endpgm\n",
        good: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\ns_endpgm\n",
    },
};

pub static BAD_COMMENT: Rule = Rule {
    code: "coverage/bad-comment",
    severity: Severity::Warning,
    explanation: "A comment that starts with `amdgpu-analyzer:` could not be read, so it has no \
        effect. It takes `target=NAME` and `wave-size=32|64`, or one of `ignore`, `disable` and \
        `enable` with a list of codes.",
    targets: "All",
    source: OWN_SOURCE,
    example: Example {
        options: "--target gfx1100",
        bad: "; amdgpu-analyzer: wave-size=16\ns_endpgm\n",
        good: "; amdgpu-analyzer: wave-size=64\ns_endpgm\n",
    },
};

pub static UNUSED_SILENCER: Rule = Rule {
    code: "coverage/unused-silencer",
    severity: Severity::Warning,
    explanation: "A comment silences a code that is not reported there. Left in place, it would hide \
        a later mistake. Codes that are not selected, `perf` codes, and comments in included files \
        are not judged.",
    targets: "All",
    source: OWN_SOURCE,
    example: Example {
        options: "--target gfx942",
        bad: "v_mov_b32 v0, 0 ; amdgpu-analyzer: ignore hazard\ns_endpgm\n",
        good: "v_mov_b32 v0, 0\ns_endpgm\n",
    },
};

pub static NOT_CHECKED: Rule = Rule {
    code: "coverage/not-checked",
    severity: Severity::Warning,
    explanation: "The file, or one analysis of it, was skipped. Either the text is binary or over \
        the size limit, or this tool has a bug that stopped the analysis. The message says which. \
        The other analyses still run.",
    targets: "All",
    source: OWN_SOURCE,
    example: Example { options: "", bad: "", good: "" },
};
