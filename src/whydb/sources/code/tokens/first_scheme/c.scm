(comment) @comment

(parenthesized_expression) @brackets
(preproc_arg) @macro

(number_literal) @number
[(string_literal) (char_literal)] @verbatim
