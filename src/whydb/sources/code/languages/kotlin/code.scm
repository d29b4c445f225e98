[(line_comment) (block_comment)] @comment
(package_header (qualified_identifier) @package)
(import (qualified_identifier)) @import

(object_declaration name: (_) @name) @define.class
(type_alias type: (_) @name (user_type) @type) @define.type
(enum_entry (identifier) @name) @define.constant
[(class_declaration) (function_declaration) (secondary_constructor) (property_declaration)
 (class_parameter) (for_statement)] @expand

(delegation_specifier [(user_type) (constructor_invocation) (explicit_delegation)] @base)
(type_parameter (identifier) @generic (user_type)? @type)
(type_constraint (identifier) @generic (user_type) @type)
(type_arguments) @given
(function_value_parameters (parameter (identifier) @bind . (_) @type))
(lambda_parameters (variable_declaration . (identifier) @bind . (_)? @type))
(multi_variable_declaration (variable_declaration . (identifier) @bind))
(catch_block (identifier) @bind . (_) @type)

[(lambda_literal) (anonymous_function) (getter) (setter) (anonymous_initializer)] @scope.function
(object_literal) @scope.type
(class_declaration name: (_) @type (enum_class_body (enum_entry (class_body) @scope.type)))
[(block) (for_statement) (catch_block)] @scope
(function_body "=" . (_) @return)

[(call_expression) (constructor_invocation)] @call
(navigation_expression . (identifier) @use)
(value_argument [(callable_reference) (navigation_expression)] @use)
(annotation (user_type) @use)
(is_expression (user_type) @use)
