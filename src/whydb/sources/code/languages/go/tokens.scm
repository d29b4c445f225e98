(comment) @comment
((comment) @directive (#match? @directive "^//(go:[a-z]|export |line |extern )|^// \\+build |#cgo |#include "))
; The comments of an example hold the output that its test expects.
((function_declaration
   name: (_) @_name
   body: (block [(comment) @directive (statement_list (comment) @directive)]))
 (#match? @_name "^Example"))
((comment) @header (#match? @header "^//go:build "))

[(const_declaration) (var_declaration) (type_declaration) (const_spec) (var_spec)
 (field_declaration)] @governs
(const_spec !value) @counted
((const_spec) @counted (#match? @counted "\\biota\\b"))

";" @ignore
(for_clause ";" @keep)
(expression_switch_statement initializer: (_) ";" @keep)
(import_spec) @unordered
[(parenthesized_expression) (parenthesized_type)] @brackets
; Without brackets, the arrow of `(<-chan T)` belongs to a `chan` before it, or receives a value.
([(channel_type value: (parenthesized_type) @keep)
  (type_conversion_expression type: (parenthesized_type) @keep)]
 (#match? @keep "^[(\\s]*<-"))
(_ result: (parameter_list) @brackets)
(statement_list) @inline

[(int_literal) (float_literal) (imaginary_literal)] @number
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @verbatim
