; include javascript/shared-tokens.scm
(parenthesized_type) @brackets
[(object_type "," @ignore) (interface_body "," @ignore)]
; Prettier puts a bar before the first member of a long union.
(union_type . "|" @ignore)
(union_type (union_type) @inline)
(intersection_type . "&" @ignore)
((non_null_expression (parenthesized_expression) @keep) (#match? @keep "\\?\\."))
(ambient_declaration (lexical_declaration)) @governs
(ambient_declaration (variable_declaration)) @governs
(template_literal_type) @string
(template_type) @code
([(property_signature name: (string) @bare) (enum_assignment name: (string) @bare)
  (enum_body name: (string) @bare) (method_signature name: (string) @bare)]
 (#match? @bare "^.[A-Za-z_$][A-Za-z0-9_$]*.$"))
