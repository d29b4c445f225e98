(comment) @comment
((comment) @directive (#match? @directive "^//(go:[a-z]|export |line |extern )|^// \\+build |#cgo |#include "))
((comment) @header (#match? @header "^//go:build "))

(const_spec !value) @counted
((const_spec) @counted (#match? @counted "\\biota\\b"))

";" @ignore
(for_clause ";" @keep)
[(parenthesized_expression) (parenthesized_type)] @brackets
(_ result: (parameter_list) @brackets)
(statement_list) @inline

[(int_literal) (float_literal) (imaginary_literal)] @number
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @verbatim
