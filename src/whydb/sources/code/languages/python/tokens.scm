(comment) @comment
((comment) @directive (#match? @directive "^#!/|^# *(-\\*-.*coding[:=]|cython:|distutils:)"))

; Docstrings, also those that follow an attribute. An f-string runs code, so it is none.
([(function_definition body: (block . (expression_statement . [(string) (concatenated_string)] .) @comment))
  (class_definition body: (block (expression_statement . [(string) (concatenated_string)] .) @comment))
  (module (expression_statement . [(string) (concatenated_string)] .) @comment)]
 (#match? @comment "^[rRuU]?[\"']"))

(block) @block
; Where the parser fails, nothing else records the indentation.
(ERROR) @verbatim

[";" (line_continuation)] @ignore
(class_definition superclasses: (argument_list) @ignore (#match? @ignore "^\\(\\s*\\)$"))
(import_from_statement ["(" ")"] @ignore)
(future_import_statement ["(" ")"] @ignore)
[(parenthesized_expression) (tuple) (tuple_pattern) (with_clause)] @brackets
[(tuple) (tuple_pattern) (expression_list) (pattern_list) (subscript) (expression_statement)
 (type_parameter) (case_clause) (match_statement) (for_in_clause)] @tuple

; `a[b]` has another shape in an annotation than between brackets.
(generic_type (type_parameter) @inline)
["and" "or" "|"] @associative

; `auto()` counts on from the member before it, but in a `StrEnum` it gives the member's name.
((class_definition
   superclasses: (_) @_bases
   body: (block (expression_statement (assignment right: (_) @_value)) @successor))
 (#match? @_value "\\bauto\\s*\\(")
 (#not-match? @_bases "\\bStrEnum\\b"))
((class_definition body: (block (expression_statement (assignment left: (_) @_name right: (_) @value))))
 (#not-match? @value "\\bauto\\s*\\(")
 (#not-match? @_name "^_"))

[(integer) (float)] @number
[(string) (concatenated_string)] @string
(string) @octal
[(string_start) (string_end)] @quote
((string (string_start) @_prefix) @raw (#match? @_prefix "[rR]"))
(escape_interpolation) @doubled
(interpolation) @code
(format_specifier) @verbatim
; f"{a = }" prints its own spaces.
(interpolation "=") @verbatim
