[(line_comment) (block_comment)] @comment

(parenthesized_expression) @brackets
; rustfmt puts braces around an arm or a closure that outgrows its line.
(match_arm "," @ignore)
(match_arm value: (block) @brackets)
(closure_expression body: (block) @brackets)
(expression_statement [(return_expression) (break_expression) (continue_expression)] ";" @ignore)
[(tuple_expression) (tuple_type) (tuple_pattern)] @tuple
((token_tree . "(") @tuple.spaced)
(use_list) @brackets

[(integer_literal) (float_literal)] @number
[(string_literal) (raw_string_literal) (char_literal)] @verbatim
