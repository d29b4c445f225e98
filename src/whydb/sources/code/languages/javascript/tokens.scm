; include javascript/shared-tokens.scm
; include javascript/jsx-tokens.scm
((field_definition property: (string) @bare) (#match? @bare "^.[A-Za-z_$][A-Za-z0-9_$]*.$"))
