/**
 * @file LLVM machine IR: `.mir` files and `-print-after` dumps.
 * @license MIT OR Apache-2.0
 *
 * Each line parses alone, and every line parses: unfinished constructs are allowed, and what fits
 * nowhere becomes `unexpected`. So no error recovery ever reaches into the next line.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

const REGISTER_FLAGS =
  /implicit|implicit-def|def|dead|killed|undef|internal|early-clobber|debug-use|renamable/;
const STRING = /"[^"\r\n]*"/;
const REST_OF_LINE = /[^\r\n]*/;
const NEWLINE = /\r\n|\r|\n/;

/**
 * Balanced parentheses, as part of a token.
 *
 * @param {number} depth
 * @returns {Rule}
 */
function parentheses(depth) {
  const nested = depth > 1 ? [parentheses(depth - 1)] : [];
  return seq('(', repeat(choice(/[^()"`\r\n]/, STRING, /`[^`\r\n]*`/, ...nested)), ')');
}

/**
 * @param {RuleOrLiteral} item
 * @returns {Rule}
 */
function list(item) {
  return seq(item, repeat(seq(',', optional(item))));
}

/**
 * A run of keywords is one token, which keeps the tree small.
 *
 * @param {RegExp} keyword
 * @returns {Rule}
 */
function keywords(keyword) {
  return token(prec(1, repeat1(seq(keyword, /[ \t]+/))));
}

const SYMBOL_PIECE = choice(
  /[^\s,;:{}()"<>/\[\]]/,
  /\[[^\]\r\n]*\]/,
  /<[^>\r\n]*>/,
  STRING,
  parentheses(2),
);

module.exports = grammar({
  name: 'llvm_mir',

  extras: $ => [/[ \t\uFEFF]/, $.comment],

  inline: $ => [$._item, $._operand, $._register],

  rules: {
    source_file: $ => seq(repeat(seq(optional($._line), NEWLINE)), optional($._line)),

    _line: $ => choice($.unexpected, seq($._item, optional($.unexpected))),

    _item: $ =>
      choice(
        $.ir_module,
        $.document_marker,
        $.property,
        $.sequence_item,
        $.dump_live_ins,
        $.block,
        $.successors,
        $.live_ins,
        $.instruction,
        seq(optional($.slot_index), $.bundle_end),
      ),

    // The IR ends at the next line that starts a YAML marker.
    ir_module: $ => seq(alias(/---[ \t]+\|[ \t]*/, $.document_marker), optional($.ir)),
    ir: _ => token.immediate(prec(2, repeat1(seq(NEWLINE, repeat(NEWLINE), /[^.\-\r\n]/, REST_OF_LINE)))),
    document_marker: _ => token(choice('---', '...')),
    property: $ => seq($.key, optional($.value)),
    key: _ => /[A-Za-z_][\w-]*:/,
    value: _ => token(seq(/[^\s#;]/, REST_OF_LINE)),
    sequence_item: _ => token(seq(/-[ \t]/, REST_OF_LINE)),
    dump_live_ins: _ => token(seq('Function Live Ins:', REST_OF_LINE)),

    block: $ => seq(optional($.slot_index), $.block_label, optional($.block_attributes), optional(':')),
    slot_index: _ => /[0-9]+B/,
    block_label: _ => /bb\.[0-9]+(\.[\w.$-]*)?/,
    block_attributes: _ => token(parentheses(2)),
    successors: $ => seq('successors:', optional(list($.block_reference))),
    live_ins: $ =>
      seq('liveins:', optional(choice(list($.physical_register), alias(/\[[^\r\n]*/, $.value)))),
    bundle_end: _ => '}',

    instruction: $ =>
      seq(
        optional($.slot_index),
        choice($._operation, seq(list($._result), optional(seq('=', optional($._operation))))),
      ),
    _result: $ => seq(optional(alias($._flags, $.register_flags)), $._register),
    _operation: $ =>
      choice(
        alias($._flags, $.instruction_flags),
        seq(
          optional(alias($._flags, $.instruction_flags)),
          $.opcode,
          optional(list($._operand)),
          optional(seq('::', optional(list($.memory_operand)))),
          optional('{'),
        ),
      ),
    // Before the opcode, any lower-case word is a flag.
    _flags: _ => keywords(/[a-z][a-z-]*/),
    opcode: _ => /[A-Za-z_]\w*/,

    _operand: $ =>
      choice(
        $._register,
        seq($.register_flags, optional($._register)),
        $.number,
        $.block_reference,
        $.frame_object,
        $.symbol,
      ),
    _register: $ => choice($.physical_register, $.virtual_register),
    register_flags: _ => keywords(REGISTER_FLAGS),
    // With any lane mask, type or `(tied-def N)`.
    physical_register: _ => token(seq(/\$[A-Za-z_]\w*(:0x[0-9A-Fa-f]+)?/, repeat(parentheses(1)))),
    // With any sub-register, class, type or `(tied-def N)`.
    virtual_register: _ =>
      token(seq(/%[\w$-]+(\.\w+)?( ?: ?\w+)?/, repeat(seq(/ */, parentheses(1))))),
    number: _ => /-?[0-9]+|0[xX][0-9A-Fa-f]+/,
    // With any branch weight.
    block_reference: _ => token(prec(1, /%bb\.[0-9]+(\.[\w.$-]*)?( ?\(\w+\))?/)),
    frame_object: _ =>
      token(prec(1, /%((stack|fixed-stack|const|jump-table)\.[0-9]|subreg\.|ir-block\.)[\w.$-]*( [+-] [0-9]+)?/)),
    // Globals, typed constants, predicates, register masks, metadata and symbolic immediates.
    symbol: _ =>
      token(
        seq(
          choice(/[A-Za-z_@&!.]/, /\$[0-9]/, /<[^>\r\n]*>/, STRING),
          repeat(seq(/[ \t]*|:/, SYMBOL_PIECE)),
        ),
      ),
    memory_operand: _ => token(parentheses(3)),

    comment: _ => token(choice(seq(/[;#]/, REST_OF_LINE), /\/\*([^*\r\n]|\*+[^*/\r\n])*\*+\//)),
    // Two tokens, since one that competes with all others multiplies the lexer's states.
    unexpected: $ => seq($._stray, optional($._rest)),
    _stray: _ => token(prec(-1, /[^ \t\r\n\uFEFF]/)),
    _rest: _ => token.immediate(prec(2, /[^\r\n]+/)),
  },
});
