; C++ includes this file. declarations.py reads each `@expand`.
(comment) @comment
(preproc_include) @import

(preproc_function_def name: (_) @name value: (_)? @body) @define.macro
(enumerator name: (_) @name) @define.constant
(preproc_def name: (_) @name value: (_)) @define.constant
[(function_definition) (declaration) (field_declaration) (parameter_declaration) (type_definition)
 (struct_specifier) (union_specifier) (enum_specifier)] @expand

[(compound_statement) (for_statement) (parameter_list)] @expand

(call_expression arguments: (_) @arguments) @call
(argument_list (identifier) @use)
(initializer_list (identifier) @use)
(initializer_pair value: (identifier) @use)
