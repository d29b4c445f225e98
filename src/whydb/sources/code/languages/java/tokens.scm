[(line_comment) (block_comment)] @comment

(parenthesized_expression) @brackets
(inferred_parameters) @brackets
[(class_body ";" @ignore) (enum_body_declarations ";" @ignore) (block ";" @ignore)]
(enum_body "," @ignore)
(import_declaration) @unordered

[(field_declaration) (constant_declaration)] @governs
(enum_constant) @successor

[(decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)] @number
[(string_literal) (character_literal)] @verbatim
(string_literal) @summed
