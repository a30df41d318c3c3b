(comment) @comment
(hash_line) @keyword.directive

[(label) (listing_label)] @label
[(mnemonic) (dual)] @function
(directive_name) @keyword

(register) @variable.builtin
(modifier) @property
(symbol) @variable
(parameter) @variable.parameter

(number) @number
(string) @string
(character) @character

[(operator) "="] @operator
(bracket) @punctuation.bracket
