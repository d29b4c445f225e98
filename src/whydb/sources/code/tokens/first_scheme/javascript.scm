[(comment) (html_comment)] @comment
((comment) @directive
 (#match? @directive "^///\\s*<(reference|amd)|^/[/*]+\\s*([@#]__(PURE|NO_SIDE_EFFECTS)__|@jsx|@ts-(nocheck|ignore|expect-error)|@vite-ignore|webpack[A-Z]\\w+:)"))

";" @ignore
(for_statement ";" @keep)
(for_statement (empty_statement ";" @keep))
(new_expression arguments: (arguments) @ignore (#match? @ignore "^\\(\\s*\\)$"))
(parenthesized_expression) @brackets
(arrow_function parameters: (formal_parameters) @brackets)
; Brackets end the reach of `?.`.
(member_expression object: (parenthesized_expression (_ (optional_chain))) @keep)
["&&" "||" "??"] @associative

(number) @number
[(string) (template_string)] @string
(string ["\"" "'"] @quote)
(template_substitution) @code
(regex_pattern) @verbatim
([(pair key: (string) @bare) (pair_pattern key: (string) @bare) (method_definition name: (string) @bare)]
 (#match? @bare "^.[A-Za-z_$][A-Za-z0-9_$]*.$"))

(jsx_text) @words
((jsx_expression) @ignore (#match? @ignore "^\\{\\s*[\"'] [\"']\\s*\\}$"))
((jsx_expression . (comment) .) @comment)
