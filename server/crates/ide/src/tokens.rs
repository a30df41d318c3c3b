//! Highlighting that knows which names are macros, and which branches are assembled.

use std::ops::Range;

use amdgpu_program::{Origin, Span};

use crate::{Document, Sort};

pub struct Token {
    pub at: Origin,
    pub sort: Sort,
    pub defines: bool,
}

/// In order. A line that is never assembled is one comment, which every theme dims.
pub fn tokens(document: Document, lines: Range<u32>) -> Vec<Token> {
    let lines = lines.start..lines.end.min(document.lines().end);
    let mut is_inactive = vec![false; lines.len()];
    for (_, range) in
        document.snapshot.lowered.index.inactive.iter().filter(|it| it.0 == document.file)
    {
        for line in range.start.max(lines.start)..range.end.min(lines.end) {
            is_inactive[(line - lines.start) as usize] = true;
        }
    }
    let (inactive, active): (Vec<_>, Vec<_>) =
        lines.clone().partition(|line| is_inactive[(line - lines.start) as usize]);

    let words = document.words(active).into_iter();
    let mut all = Vec::from_iter(words.map(|(line, word)| Token {
        at: document.origin(line, word.span),
        sort: word.sort,
        defines: word.defines,
    }));
    all.extend(inactive.into_iter().filter_map(|line| {
        let span = Span { start: 0, end: document.line(line).len() as u32 };
        (span.end > 0).then(|| Token {
            at: document.origin(line, span),
            sort: Sort::Comment,
            defines: false,
        })
    }));
    all.sort_by_key(|token| token.at);
    // A comment in the middle of a token, as in `a /* b */ :`, must not overlap it.
    all.dedup_by(|next, first| {
        next.at.line == first.at.line && next.at.span.start < first.at.span.end
    });
    all
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use itertools::Itertools;

    use super::*;
    use crate::testing::{Fixture, asm, mir};

    fn shown(fixture: Fixture) -> String {
        let tokens = tokens(fixture.document(), 0..u32::MAX);
        let lines = tokens.iter().chunk_by(|token| token.at.line);
        let one = |it: &Token| {
            format!("{:?}{}({})", it.sort, if it.defines { "!" } else { "" }, fixture.text(it.at))
        };
        lines.into_iter().map(|(_, tokens)| tokens.map(one).join(" ") + "\n").collect()
    }

    #[test]
    fn assembly() {
        let text = r".set offset, 4
.macro V_ADD to:req
  v_mov_b32 v[\to], v_\to /* one
  two */
.endm
.if offset == 0
  s_nop 0
.endif
top: ds_read_b32 v[offset:offset], v1 offset:offset
  s_cbranch_scc0 top ; é
.amdgpu_metadata
  .name: top
  other: top
.end_amdgpu_metadata";
        expect![[r#"
            Directive(.set) Symbol!(offset) Number(4)
            Directive(.macro) Macro!(V_ADD) Parameter!(to) Modifier(req)
            Instruction(v_mov_b32) Register(v) Parameter(to) Parameter(to) Comment(/* one)
            Comment(  two */)
            Directive(.endm)
            Directive(.if) Symbol(offset) Number(0)
            Comment(  s_nop 0)
            Directive(.endif)
            Label!(top) Instruction(ds_read_b32) Register(v) Symbol(offset) Symbol(offset) Register(v1) Modifier(offset) Symbol(offset)
            Instruction(s_cbranch_scc0) Label(top) Comment(; é)
            Directive(.amdgpu_metadata)
            Label(top)
            Directive(.end_amdgpu_metadata)
        "#]].assert_eq(&shown(asm("gfx942", text)));
    }

    #[test]
    fn machine_ir() {
        let text = "undef %1.sub0:vreg_64 = COPY killed $vgpr0, implicit-def $scc\nS_BRANCH %bb.0";
        expect![[r#"
            Block!(bb.0)
            Modifier(undef) VirtualRegister!(%1) Class(sub0) Class(vreg_64) Instruction(COPY) Modifier(killed) Register($vgpr0) Modifier(implicit-def) Register!($scc)
            Instruction(S_BRANCH) Block(bb.0)
        "#]].assert_eq(&shown(mir("gfx942", text)));
    }
}
