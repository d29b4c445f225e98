(comment) @comment
((comment) @directive
 (#match? @directive "^#!/|^#\\s*(-\\*-.*)?(frozen_string_literal|encoding|coding|shareable_constant_value):"))

[(body_statement) (then)] @block
";" @ignore
(then "then" @ignore)
[(parenthesized_statements) (method_parameters)] @brackets
(call arguments: (argument_list) @brackets)
[(left_assignment_list) (destructured_left_assignment) (array_pattern) (block_parameters)
 (destructured_parameter)] @tuple

; `private def pay`, `attr_reader :a, :b` and `class << self`.
(call arguments: (argument_list [(method) (singleton_method) (simple_symbol) (call)]) !block) @governs
(singleton_class) @governs
(body_statement) @members
((body_statement [(identifier) (call)] @label)
 (#match? @label "^(private|protected|public|module_function)(\\(\\s*\\))?$"))
((identifier) @default (#eq? @default "public"))
(method) @labelled
((call method: (identifier) @_name) @labelled (#match? @_name "^(attr(_[a-z]+)?|define_method)$"))
((call method: (identifier) @_name arguments: (argument_list [(simple_symbol) (string)])) @modifier
 (#match? @_name "^((private|public)(_class_method|_constant)?|protected|module_function)$"))

[(integer) (float)] @number
(string) @string
(string "\"" @quote)
((string) @plain (#match? @plain "^('|%q)"))
(string (interpolation) @code)
[(regex) (subshell) (delimited_symbol) (character) (heredoc_body) (bare_string) (bare_symbol)]
 @verbatim
(heredoc_body) @attached
