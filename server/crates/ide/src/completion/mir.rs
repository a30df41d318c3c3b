//! Completion in the body of a MIR function.

use amdgpu_isa::{Opcode, Register, RegisterClass};
use amdgpu_lower::mir::FLAGS;
use amdgpu_syntax::mir::{TokenKind, tokens};

use super::{Item, best, items, registers_nearby};
use crate::navigation::names::function_lines;
use crate::{Document, Sort, outline};

const ALWAYS_OFFERED: [Register; 7] = [
    Register::EXEC,
    Register::EXEC_LO,
    Register::VCC,
    Register::VCC_LO,
    Register::M0,
    Register::SCC,
    Register::MODE,
];

/// `finished` is the line before the word that is being typed.
pub fn offer(document: Document, line: u32, finished: &str, typed: &str) -> Option<Vec<Item>> {
    let function = &document.snapshot.functions()[document.function_at(line)?];
    let tokens = tokens(finished);
    let has = |kind| tokens.iter().any(|token| token.kind == kind);
    if has(TokenKind::Comment) && !finished.contains("*/") || has(TokenKind::Yaml) {
        return None;
    }
    let flags = || {
        items(
            Sort::Modifier,
            ["implicit", "implicit-def"].into_iter().chain(FLAGS.map(|(name, _)| name)),
        )
    };
    Some(match typed.chars().next() {
        Some('$') => {
            let registers = registers_nearby(document, line).chain(ALWAYS_OFFERED);
            items(Sort::Register, registers.map(|register| document.spell(register)))
        }
        Some('%') => {
            let used = (0..).zip(function.virtual_registers.iter()).filter(|(_, it)| it.bits > 0);
            let names = used.map(|(index, _)| ["%", &function.virtual_name(index)].concat());
            let mut all = items(Sort::VirtualRegister, best(typed, names));
            let blocks = outline::blocks(document, function_lines(document, line));
            all.extend(items(Sort::Block, blocks.iter().map(|block| format!("%{}", block.name))));
            all
        }
        _ if finished.ends_with(':') && finished.contains('%') => {
            items(Sort::Class, RegisterClass::names())
        }
        _ if has(TokenKind::Opcode) => flags(),
        _ => {
            let mut all = items(
                Sort::Instruction,
                Opcode::mir_names(function.target.processor).iter().copied(),
            );
            all.extend(flags().into_iter().filter(|_| !has(TokenKind::Equals)));
            all
        }
    })
}

pub fn mnemonic(document: Document, line: u32, opcode: &str) -> Option<&'static str> {
    Opcode::from_mir_name(opcode, document.target_at(line)?.processor)?.mnemonic()
}
