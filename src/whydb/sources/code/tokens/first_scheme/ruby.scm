(comment) @comment
((comment) @directive
 (#match? @directive "^#!/|^#\\s*(-\\*-.*)?(frozen_string_literal|encoding|coding|shareable_constant_value):"))

[(body_statement) (then)] @block
";" @ignore
(then "then" @ignore)
[(parenthesized_statements) (method_parameters)] @brackets
(call arguments: (argument_list) @brackets)
[(left_assignment_list) (destructured_left_assignment) (array_pattern)] @tuple

[(integer) (float)] @number
(string) @string
(string "\"" @quote)
((string) @plain (#match? @plain "^('|%q)"))
(string (interpolation) @code)
[(regex) (subshell) (delimited_symbol) (character) (heredoc_body)] @verbatim
(heredoc_body) @attached
