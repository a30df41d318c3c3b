//! The stretches of lines that an editor can fold.

use std::ops::Range;

use amdgpu_lower::asm::Directive;

use crate::regions::first_directive;
use crate::{Document, Sort, outline};

#[derive(Debug, PartialEq, Eq)]
pub struct Fold {
    /// At least two. The first stays in view.
    pub lines: Range<u32>,
    pub is_comment: bool,
}

pub fn folds(document: Document) -> Vec<Fold> {
    let functions = outline::outline(document).into_iter().filter(|it| it.sort == Sort::Function);
    let mut code = Vec::new();
    for function in functions {
        code.push(function.lines);
        code.extend(function.children.into_iter().map(|label| label.lines));
    }
    let mut comments = Vec::new();
    if !document.is_mir() {
        code.extend(between_directives(document));
        comments.extend(document.regions().comments.iter().map(|it| it.start - 1..it.end));
    }
    let fold = |is_comment| move |lines| Fold { lines, is_comment };
    let mut all = Vec::from_iter(
        code.into_iter().map(fold(false)).chain(comments.into_iter().map(fold(true))),
    );
    all.retain(|fold| fold.lines.len() > 1);
    all.sort_by_key(|fold| fold.lines.start);
    all
}

/// Each fold leaves the directive that ends it in view.
fn between_directives(document: Document) -> Vec<Range<u32>> {
    use Directive::*;
    let (mut open, mut folds) = (Vec::new(), Vec::new());
    for (number, line) in (0..).zip(document.text().lines()) {
        let directive = first_directive(&std::borrow::Cow::from(line));
        let Some(directive) =
            directive.filter(|_| !document.regions().comments_at(number).in_block)
        else {
            continue;
        };
        if matches!(directive, ElseIf | Else | EndIf | EndMacro | EndRepeat | Close(_)) {
            folds.extend(open.pop().map(|start| start..number));
        }
        if matches!(directive, If(_) | ElseIf | Else | Macro | Repeat(_) | Open(_)) {
            open.push(number);
        }
    }
    folds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::asm;

    #[test]
    fn branches_fold_apart_and_directives_in_comments_do_not_count() {
        let text = ".macro m\n.if 1\ns_nop 0\n.else\ns_nop 1\n.endif\n.endm\n/*\n.if 0\n*/";
        let folds = folds(asm("gfx942", text).document());
        let lines = Vec::from_iter(folds.into_iter().map(|fold| (fold.lines, fold.is_comment)));
        assert_eq!(lines, [(0..6, false), (1..3, false), (3..5, false), (7..10, true)]);
    }
}
