[(comment) (documentation_comment)] @comment
[(preproc_region) (preproc_endregion)] @comment

(parenthesized_expression) @brackets
(lambda_expression parameters: (parameter_list) @brackets)

[(integer_literal) (real_literal)] @number
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
 (interpolation_format_clause) (string_content)] @verbatim
(interpolated_string_expression) @string
(interpolation) @code
