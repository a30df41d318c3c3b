/**
 * @file AMDGPU assembly, as llvm-mc reads it and llvm-objdump prints it.
 * @license MIT OR Apache-2.0
 *
 * Every line parses, so a half-typed one never disturbs the next. Operands are a flat run of
 * tokens, because their grouping depends on the statement: a macro takes any text, and commas are
 * optional. Parsing costs time for each node, so the common operands are one token each.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

const NAME = /[A-Za-z_.$][\w.$@?]*/;
const WORD = /[\w.$]+/;
const PARAMETER = /\\([\w$]+|[@+]|\(\))/;
const STRING = /"([^"\\\r\n]|\\[^\r\n])*"/;

// In a macro's body, a parameter can be any part of a label or a mnemonic.
const NAME_TAIL = repeat(choice(/[\w.$@?]/, PARAMETER));

const SIMPLE_INDEX = seq(WORD, repeat(seq(/[-+*:]/, WORD)));

/**
 * Any number of `item`. The first few are spelled out, since `repeat` builds a node for each.
 *
 * @param {RuleOrLiteral} item
 * @param {number} unrolled
 * @returns {RuleOrLiteral}
 */
function many(item, unrolled = 6) {
  return unrolled === 0 ? repeat(item) : optional(seq(item, many(item, unrolled - 1)));
}

module.exports = grammar({
  name: 'amdgpu_asm',

  extras: $ => [/[ \t,\uFEFF]/, $.comment],

  inline: $ => [$._statement],

  rules: {
    source_file: $ => seq(
      repeat(choice($._newline, $.label, $.listing_label, seq($._statement, $._newline))),
      optional($._statement),
    ),

    _statement: $ => choice($.instruction, $.directive, $.assignment, $.hash_line, $.stray),

    // Or the call of a macro, as is a directive.
    instruction: $ => seq($.mnemonic, many($._operand)),

    directive: $ => seq($.directive_name, many($._operand)),

    assignment: $ => seq(
      choice(alias($.mnemonic, $.symbol), alias($.directive_name, $.symbol)),
      '=',
      repeat($._operand),
    ),

    // A line that starts like no statement.
    stray: $ => seq($._other, repeat($._operand)),

    _operand: $ => choice(
      $.register,
      $.modifier,
      $.number,
      $.symbol,
      $.string,
      $.character,
      $.parameter,
      $.operator,
      $.bracket,
      $.dual,
      $.unknown,
    ),

    _newline: _ => /\r\n?|\n/,

    label: _ => token(seq(
      choice(seq(choice(/[\w.$]/, PARAMETER), NAME_TAIL), STRING),
      /[ \t]*:/,
    )),

    listing_label: _ => /([0-9a-f]+ )?<[^\r\n]+>:/,

    mnemonic: _ => token(seq(choice(/[A-Za-z_$]/, PARAMETER), NAME_TAIL)),

    directive_name: _ => token(seq('.', NAME_TAIL)),

    // A comment to the assembler, and perhaps a directive to the C preprocessor.
    hash_line: _ => /#[^\r\n]*/,

    register: _ => token(choice(
      seq(/[vsa]|acc|ttmp/, choice(/\d+(\.[lh])?/, seq('[', SIMPLE_INDEX, ']'))),
      /(vcc|exec|flat_scratch|xnack_mask)(_lo|_hi)?|m0|scc|null/,
    )),

    modifier: _ => /[a-z_][a-z_0-9]*:\d\w*/,

    number: _ => token(choice(
      /\d\w*/,
      /(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?/,
      /0[xX][0-9a-fA-F]*\.?[0-9a-fA-F]*[pP][-+]?\d+/,
    )),

    symbol: _ => NAME,

    string: _ => STRING,

    character: _ => /'([^'\\\r\n]|\\[^\r\n])'/,

    parameter: _ => PARAMETER,

    // The second mnemonic of a VOPD instruction, with the colons before it.
    dual: _ => /::[ \t]*\w*/,

    operator: _ => /[-+*\/%&|^~!<>=:@]|<<|>>|<=|>=|<>|==|!=|&&|\|\|/,

    bracket: _ => /[()\[\]{}]/,

    comment: _ => token(choice(
      /(;|\/\/)[^\r\n]*/,
      /\/\*[^*]*\*+([^/*][^*]*\*+)*\//,
    )),

    unknown: $ => $._other,

    _other: _ => /[^ \t,\r\n\uFEFF]/,
  },
});
