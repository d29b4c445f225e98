[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration) @import

(class_declaration name: (_) @name body: (_) @body) @define.class
(record_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(annotation_type_element_declaration type: (_) @type name: (_) @name) @define.method
(enum_constant name: (_) @name) @define.constant
[(method_declaration) (constructor_declaration) (field_declaration) (constant_declaration)
 (local_variable_declaration) (formal_parameter) (spread_parameter) (catch_formal_parameter)
 (resource) (enhanced_for_statement) (instanceof_expression) (object_creation_expression)] @expand

(superclass (_) @base)
(type_list (_) @base)
(type_parameter (type_identifier) @generic (type_bound)? @type)
(type_arguments) @given
(lambda_expression parameters: (identifier) @bind.parameter)
(inferred_parameters (identifier) @bind.parameter)

(lambda_expression) @scope.function
(enum_declaration name: (_) @type body: (enum_body (enum_constant body: (_) @scope.type)))
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope

(method_invocation arguments: (_) @arguments) @call
(explicit_constructor_invocation arguments: (_) @arguments) @call
[(method_reference) (field_access)] @use
(class_literal (_) @use)
(type_arguments (type_identifier) @use)
(throws (_) @use)
(marker_annotation name: (_) @use)
(annotation name: (_) @use)
