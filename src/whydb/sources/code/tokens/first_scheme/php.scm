(comment) @comment

(parenthesized_expression) @brackets
(object_creation_expression (arguments) @ignore (#match? @ignore "^\\(\\s*\\)$"))

[(integer) (float)] @number
[(boolean) (null)] @caseless
[(string) (encapsed_string)] @string
(string "'" @quote) @plain
(encapsed_string "\"" @quote)
(encapsed_string [(variable_name) (member_access_expression) (subscript_expression)
                  (dynamic_variable_name) (member_call_expression)] @code)
[(heredoc) (nowdoc) (shell_command_expression) (text)] @verbatim
