[(line_comment) (block_comment)] @comment

(parenthesized_expression) @brackets
; `(s.cb)()` calls a field, and `s.cb()` a method.
(call_expression function: (parenthesized_expression (field_expression)) @keep)
; rustfmt puts braces around an arm or a closure that outgrows its line.
(match_arm "," @ignore)
(match_arm value: (block) @brackets)
(closure_expression body: (block) @brackets)
(expression_statement [(return_expression) (break_expression) (continue_expression)] ";" @ignore)
[(tuple_expression) (tuple_type) (tuple_pattern)] @tuple
(or_pattern . "|" @ignore)
((extern_modifier (string_literal) @ignore) (#eq? @ignore "\"C\""))
(use_list) @brackets
(use_list "," @ignore)
(use_declaration) @unordered
(use_list [(identifier) (self) (scoped_identifier) (scoped_use_list) (use_as_clause) (use_wildcard)
           (use_list)] @unordered)
(attribute_item) @attribute

((token_tree . "(") @tuple.spaced)
[(token_tree) (token_repetition)] @arguments @inline
(token_tree ">>" @macro)
[(token_tree_pattern) (token_repetition_pattern) (token_repetition)] @commas

[(impl_item) (foreign_mod_item) (macro_invocation)] @governs
[(impl_item) (foreign_mod_item) (mod_item) (trait_item) (macro_invocation)] @conditional
((attribute_item) @condition (#match? @condition "^#\\[\\s*cfg\\s*\\("))
(enum_variant !value !body) @successor

[(integer_literal) (float_literal)] @number
(string_literal) @continued
[(raw_string_literal) (char_literal)] @verbatim
