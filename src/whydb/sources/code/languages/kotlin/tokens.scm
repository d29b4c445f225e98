[(line_comment) (block_comment)] @comment

";" @ignore
(parenthesized_expression) @brackets
; `(a.b)()` calls a property, and `a.b()` a method.
(call_expression . (parenthesized_expression) @keep)
; A sign that starts a line starts a statement, though the grammar reads on.
((binary_expression operator: ["+" "-"]) @typed (#match? @typed "\\n\\s*[-+][^\\n]*$"))
; Between brackets it does not.
((parenthesized_expression) @keep (#match? @keep "[^\\s,=(\\[{]\\s*\\n\\s*[-+]"))
(companion_object) @governs
(enum_entry) @successor
; Before a top-level declaration, the grammar may read `@A(b)` as an annotated expression.
[(annotation) (annotated_expression) (modifiers) (function_declaration) (class_declaration)
 (property_declaration) (object_declaration)] @inline
(annotation (constructor_invocation (value_arguments) @inline) @inline)
(annotated_expression (parenthesized_expression) @keep @inline)

[(number_literal) (float_literal)] @number
[(string_literal) (multiline_string_literal) (character_literal)] @verbatim
