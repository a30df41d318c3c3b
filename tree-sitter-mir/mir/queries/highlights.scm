(comment) @comment
(document_marker) @punctuation.special
(key) @property
(value) @string
(sequence_item) @string

[
  "successors:"
  "liveins:"
] @keyword

[
  (block_label)
  (block_reference)
] @label

(block_attributes) @attribute
(slot_index) @number

(opcode) @function

[
  (instruction_flags)
  (register_flags)
] @keyword.modifier

(physical_register) @variable.builtin
(virtual_register) @variable
(number) @number

[
  (frame_object)
  (symbol)
] @constant

(memory_operand) @attribute

[
  "="
  "::"
] @operator

[
  ","
  ":"
] @punctuation.delimiter

[
  "{"
  (bundle_end)
] @punctuation.bracket
