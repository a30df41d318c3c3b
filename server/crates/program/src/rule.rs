//! The declaration behind each diagnostic code, and the choice of which ones run.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// A chance to make the code faster.
    Hint,
    /// Documented but widely ignored, or dependent on something that the file does not show.
    Warning,
    /// The hardware or the assembler needs it.
    Error,
}

/// Feeds the check, `explain` and the rule reference. Each crate lists its own in `rules()`.
#[derive(Debug)]
pub struct Rule {
    /// `family/name`.
    pub code: &'static str,
    pub severity: Severity,
    /// What the hardware does, in Markdown. The first sentence stands alone as a summary.
    pub explanation: &'static str,
    pub targets: &'static str,
    pub source: &'static str,
    pub example: Example,
}

/// Tests check that `bad` draws the rule and that `good` does not.
#[derive(Debug)]
pub struct Example {
    /// Options of `check`, such as `--target gfx1100 --wave-size 64 --strict`.
    pub options: &'static str,
    /// Assembly, or MIR if it starts with `---`.
    pub bad: &'static str,
    pub good: &'static str,
}

/// Which rules run, by prefixes of their codes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// Empty selects all.
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Adds what LLVM insists on and the hardware does not.
    pub strict: bool,
}

impl Selection {
    pub fn includes(&self, rule: &Rule) -> bool {
        let matches =
            |prefixes: &[String]| prefixes.iter().any(|prefix| rule.code.starts_with(prefix));
        (self.select.is_empty() || matches(&self.select)) && !matches(&self.ignore)
    }
}
