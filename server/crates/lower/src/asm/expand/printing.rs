//! Writes out the lines that an expansion runs, with their symbols evaluated.

use std::fmt::{Arguments, Write};

use amdgpu_program::Span;
use amdgpu_syntax::asm::{Expr, ExprKind, Symbols, Token, TokenKind};

use super::instructions::Lowering;
use super::{Expander, SourceLine};

impl Expander<'_> {
    pub(super) fn print(&mut self, line: Arguments<'_>) {
        if let Some(printed) = &mut self.printed {
            let _ = writeln!(printed, "{line}");
        }
    }

    pub(super) fn print_labels(&mut self, source: &SourceLine) {
        let line = &source.parsed.line;
        if self.printed.is_some() && line.labels().len() > 0 {
            let labels = &line.text()[..line.statement_span().start as usize];
            self.print(format_args!("{}", labels.trim_end()));
        }
    }

    pub(super) fn print_directive(&mut self, source: &SourceLine) {
        if let Some(printed) = &mut self.printed {
            printed.extend(["\t", source.parsed.line.statement(), "\n"]);
        }
    }

    /// Assignments stay, since directives and later definitions may use them.
    pub(super) fn print_assignment(&mut self, source: &SourceLine, name: Span, value: Option<i64>) {
        let name = &source.parsed.line.statement()[name.start as usize..name.end as usize];
        match value {
            Some(value) => self.print(format_args!("\t.set {name}, {value}")),
            None => self.print_directive(source),
        }
    }

    pub(super) fn print_instruction(&mut self, source: &SourceLine, lowering: &Lowering) {
        if self.printed.is_none() {
            return;
        }
        let line = &source.parsed.line;
        let is_plain = |token: &Token| {
            token.kind != TokenKind::Punctuation
                || matches!(token.text(line.statement()), "," | ":")
        };
        if lowering.reads.is_empty() && line.tokens().iter().all(is_plain) {
            return self.print_directive(source);
        }
        let names = &self.caches.names;
        // Only the names that the instruction took as symbols, which `glc` or `v1` never is.
        let mut symbols =
            |text: &str| lowering.reads.iter().find(|(name, _)| names.find(text) == Some(*name))?.1;
        let mut replacements = Vec::new();
        let operation = line.operation().ok();
        for half in std::iter::successors(operation.as_ref(), |half| half.second.as_deref()) {
            half.operands.iter().for_each(|it| simplify(it, &mut symbols, &mut replacements));
        }
        let mut text = line.statement().to_owned();
        for (span, replacement) in replacements.into_iter().rev() {
            text.replace_range(span.start as usize..span.end as usize, &replacement);
        }
        self.print(format_args!("\t{text}"));
    }
}

/// Finds the registers and the largest expressions that can be written as plain numbers.
fn simplify(expr: &Expr, symbols: &mut dyn Symbols, replacements: &mut Vec<(Span, String)>) {
    match &expr.kind {
        ExprKind::Range { prefix, first, last, half: None } => {
            let last = last.as_ref().unwrap_or(first).evaluate(symbols);
            replacements.extend(match (first.evaluate(symbols), last) {
                (Ok(first @ 0..), Ok(last)) if first == last => {
                    Some((expr.span, format!("{prefix}{first}")))
                }
                (Ok(first), Ok(last)) => Some((expr.span, format!("{prefix}[{first}:{last}]"))),
                _ => None,
            });
        }
        ExprKind::List(items)
        | ExprKind::Fields(items)
        | ExprKind::Call { arguments: items, .. } => {
            items.iter().for_each(|item| simplify(item, symbols, replacements));
        }
        ExprKind::Modifier { value: inner, .. } | ExprKind::Abs(inner) => {
            simplify(inner, symbols, replacements);
        }
        // A leading minus may be a source modifier or the sign of a float, so it stays.
        ExprKind::Unary(_, inner)
            if matches!(inner.kind, ExprKind::Range { .. } | ExprKind::Abs(_)) =>
        {
            simplify(inner, symbols, replacements);
        }
        // Where a comma is left out, a negative number would join the operand before it.
        ExprKind::Name(_) | ExprKind::Group(_) | ExprKind::Binary(..) => {
            if let Ok(value @ 0..) = expr.evaluate(symbols) {
                replacements.push((expr.span, value.to_string()));
            }
        }
        _ => {}
    }
}
