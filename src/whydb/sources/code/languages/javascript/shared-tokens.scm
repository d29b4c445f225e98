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
([(member_expression object: (parenthesized_expression) @keep !optional_chain)
  (subscript_expression object: (parenthesized_expression) @keep !optional_chain)
  (call_expression function: (parenthesized_expression) @keep)]
 (#match? @keep "\\?\\."))
; In brackets, "use strict" is no directive.
(expression_statement (parenthesized_expression (string)) @keep)
; `() => ({})` returns an object, and `() => {}` nothing.
(arrow_function body: (parenthesized_expression (object)) @keep)
([(array) (array_pattern)] @commas (#match? @commas ",\\s*,\\s*\\]$"))
[(export_statement) (lexical_declaration) (variable_declaration)] @governs
["&&" "||" "??"] @associative

(number) @float
[(string) (template_string)] @string
(string ["\"" "'"] @quote)
; A tag such as `String.raw` sees the backslashes.
(call_expression arguments: (template_string) @raw)
(template_substitution) @code
; Prettier lays out the CSS and GraphQL in these, and changes the quotes around their strings.
((call_expression function: (_) @_tag arguments: (template_string) @spaced)
 (#match? @_tag "^(css|keyframes|createGlobalStyle|gql|graphql)$|^styled[.(]"))
(regex_pattern) @verbatim
(regex_flags) @flags
([(pair key: (string) @bare) (pair_pattern key: (string) @bare) (method_definition name: (string) @bare)]
 (#match? @bare "^.([A-Za-z_$][A-Za-z0-9_$]*|0|[1-9][0-9]{0,14}).$"))
