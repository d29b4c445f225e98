; include javascript/jsx-tokens.scm
