; include c/code.scm

(namespace_definition) @expand
[(using_declaration) (namespace_alias_definition)] @import
(alias_declaration name: (_) @name type: (_) @type) @define.type
[(class_specifier) (optional_parameter_declaration) (for_range_loop)] @expand
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(lambda_expression) @scope.function
(new_expression) @call
