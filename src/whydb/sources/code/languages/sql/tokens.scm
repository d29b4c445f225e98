[(comment) (marginalia)] @comment
([(comment) (marginalia)] @directive (#match? @directive "^/\\*[+!]|^--\\s*(\\+goose|\\+migrate|migrate:)"))

(program ";" @ignore)
(parenthesized_expression) @brackets
; Keywords are the leaves that are neither names nor literals.
((_) @caseless (#match? @caseless "^[A-Za-z_]+$"))
(literal) @verbatim
; Some databases tell tables apart by case, and so do other languages their names.
(relation (object_reference) @verbatim)
((relation) @verbatim (#match? @verbatim "^[A-Za-z_]+$"))
((create_function (function_body) @verbatim (function_language) @_language)
 (#not-match? @_language "(?i)sql"))
