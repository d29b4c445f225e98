(comment) @comment

(parenthesized_expression) @brackets
; `(A)()` and `new (A)` use the value of a constant, not a function or class of that name.
[(function_call_expression function: (parenthesized_expression) @keep)
 (object_creation_expression (parenthesized_expression) @keep)
 (scoped_call_expression scope: (parenthesized_expression) @keep)
 (scoped_property_access_expression scope: (parenthesized_expression) @keep)
 (class_constant_access_expression (parenthesized_expression) @keep)]
(const_declaration) @governs
(object_creation_expression (arguments) @ignore (#match? @ignore "^\\(\\s*\\)$"))

[(integer) (float)] @number
[(boolean) (null)] @caseless
[(string) (encapsed_string)] @string
(string "'" @quote) @plain
(encapsed_string "\"" @quote) @double
(encapsed_string [(variable_name) (member_access_expression) (subscript_expression)
                  (dynamic_variable_name) (member_call_expression)] @code)
[(heredoc) (nowdoc) (shell_command_expression) (text) (text_interpolation)] @verbatim
