[(comment) (documentation_comment)] @comment
[(preproc_region) (preproc_endregion)] @comment

(parenthesized_expression) @brackets
(lambda_expression parameters: (parameter_list) @brackets)
; Brackets end the reach of `?.`.
([(member_access_expression expression: (parenthesized_expression) @keep)
  (element_access_expression expression: (parenthesized_expression) @keep)
  (invocation_expression function: (parenthesized_expression) @keep)
  (postfix_unary_expression (parenthesized_expression) @keep)]
 (#match? @keep "\\?\\s*[.\\[]"))
; `(A)(-b)` is a cast and `(A)-b` a subtraction, though the grammar reads both as casts.
((cast_expression value: (parenthesized_expression) @keep) (#match? @keep "^[(\\s]*[-+*&^\\[]"))
[(array_rank_specifier) (type_argument_list)] @commas
(using_directive) @unordered

[(field_declaration) (event_field_declaration) (variable_declaration)] @governs
(enum_member_declaration !value) @successor

; A decimal keeps its zeros: 1.50m prints as 1.50.
((real_literal) @verbatim (#match? @verbatim "[mM]$"))
[(integer_literal) (real_literal)] @number
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
 (interpolation_format_clause) (string_content)] @verbatim
(interpolated_string_expression) @string @raw
(interpolation) @code
(string_literal) @summed
