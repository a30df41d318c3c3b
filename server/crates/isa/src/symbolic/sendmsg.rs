//! The message, operation and stream that `s_sendmsg` names.

use crate::{Generation, Target};

const PREFIX: &str = "MSG_";
const GS: i64 = 2;
const GS_DONE: i64 = 3;
const SYSTEM: i64 = 15;

const GEOMETRY_OPERATIONS: [(&str, i64); 4] =
    [("GS_OP_NOP", 0), ("GS_OP_CUT", 1), ("GS_OP_EMIT", 2), ("GS_OP_EMIT_CUT", 3)];
/// The last is gone from gfx9.
const SYSTEM_OPERATIONS: [(&str, i64); 4] = [
    ("SYSMSG_OP_ECC_ERR_INTERRUPT", 1),
    ("SYSMSG_OP_REG_RD", 2),
    ("SYSMSG_OP_TTRACE_PC", 4),
    ("SYSMSG_OP_HOST_TRAP_ACK", 3),
];

pub fn names(target: Target) -> impl Iterator<Item = &'static str> {
    super::constants(PREFIX, target).map(|(name, ..)| name)
}

pub fn message(name: &str, target: Target) -> Option<i64> {
    super::value_of(PREFIX, name, target)
}

pub fn last_message(target: Target) -> i64 {
    if target.generation() >= Generation::Gfx11 { 255 } else { 15 }
}

/// A message needs one of its operations, if it has any.
pub fn operations(message: i64, target: Target) -> &'static [(&'static str, i64)] {
    match message {
        SYSTEM if target.generation() >= Generation::Gfx9 => &SYSTEM_OPERATIONS[..3],
        SYSTEM => &SYSTEM_OPERATIONS,
        _ if target.generation() >= Generation::Gfx11 => &[],
        GS => &GEOMETRY_OPERATIONS[1..],
        GS_DONE => &GEOMETRY_OPERATIONS,
        _ => &[],
    }
}

/// The geometry operations keep their names beside a numbered message where they are not valid.
pub fn operation(message: i64, name: &str, target: Target) -> Option<i64> {
    let known = match message {
        GS | GS_DONE => &GEOMETRY_OPERATIONS,
        _ => operations(message, target),
    };
    known.iter().find(|operation| operation.0 == name).map(|operation| operation.1)
}

pub fn has_streams(message: i64, operation: i64, target: Target) -> bool {
    message != SYSTEM && operation != 0 && !operations(message, target).is_empty()
}

pub fn encode(message: i64, operation: i64, stream: i64) -> i64 {
    message | operation << 4 | stream << 8
}

/// Such as `sendmsg(MSG_GS, GS_OP_EMIT, 0)`.
pub fn describe(immediate: i64, target: Target) -> String {
    let message = immediate & last_message(target);
    let (operation, stream) = match target.generation() >= Generation::Gfx11 {
        true => (0, 0),
        false => (immediate >> 4 & 7, immediate >> 8 & 3),
    };
    let operations = operations(message, target);
    let named = operations.iter().find(|(_, value)| *value == operation).map(|(name, _)| name);
    match (super::name_of(PREFIX, message, target), named) {
        _ if encode(message, operation, stream) != immediate => immediate.to_string(),
        (Some(name), Some(named)) if has_streams(message, operation, target) => {
            format!("sendmsg({name}, {named}, {stream})")
        }
        (Some(name), Some(named)) if stream == 0 => format!("sendmsg({name}, {named})"),
        (Some(name), None) if operations.is_empty() && immediate == message => {
            format!("sendmsg({name})")
        }
        _ => format!("sendmsg({message}, {operation}, {stream})"),
    }
}
