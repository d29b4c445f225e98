[(comment) (marginalia)] @comment
([(comment) (marginalia)] @directive (#match? @directive "^/\\*[+!]|^--\\s*(\\+goose|\\+migrate|migrate:)"))

(program ";" @ignore)
(parenthesized_expression) @brackets
; Keywords are the leaves that are neither names nor literals.
((_) @caseless (#match? @caseless "^[A-Za-z_]+$"))
(literal) @verbatim
