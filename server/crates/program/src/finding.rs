//! What lowering or an analysis reports.

use crate::{Fix, Origin, Rule, Severity};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The rule's own, or lower where this case is less sure.
    pub severity: Severity,
    pub at: Origin,
    /// Plain text.
    pub message: String,
    pub related: Vec<Related>,
    /// The best comes first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub at: Origin,
    pub message: String,
}

impl Finding {
    pub fn new(rule: &'static Rule, at: Origin, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            at,
            message: message.into(),
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn with_related(mut self, at: Origin, message: impl Into<String>) -> Self {
        // Most have one, and a list would make room for four.
        self.related.reserve_exact(1);
        self.related.push(Related { at, message: message.into() });
        self
    }

    pub fn with_fix(mut self, fix: Fix) -> Self {
        self.fixes.reserve_exact(1);
        self.fixes.push(fix);
        self
    }
}
