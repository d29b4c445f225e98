; include javascript/shared.scm

(field_definition) @expand
(class_heritage (_) @base)
(formal_parameters (_) @bind.parameter)

; include javascript/jsx.scm
