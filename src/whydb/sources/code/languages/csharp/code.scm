[(comment) (documentation_comment)] @comment
(using_directive) @import
(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @package)

[(class_declaration) (struct_declaration) (record_declaration) (interface_declaration)
 (enum_declaration) (delegate_declaration) (method_declaration) (local_function_statement)
 (constructor_declaration) (property_declaration) (variable_declaration) (parameter)
 (foreach_statement) (declaration_pattern) (declaration_expression) (catch_declaration)
 (invocation_expression) (object_creation_expression) (enum_member_declaration)] @expand

(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)
(type_parameter name: (_) @generic)
(type_parameter_constraints_clause . (identifier) @generic (type_parameter_constraint type: (_) @type))
(implicit_parameter) @bind.parameter

[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (operator_declaration)] @scope.function
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope

(constructor_initializer (argument_list) @arguments) @call
(member_access_expression expression: (identifier) @use)
(typeof_expression type: (_) @use)
(type_argument_list (identifier) @use)
(type_argument_list) @given
