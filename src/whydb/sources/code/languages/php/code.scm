(comment) @comment
(namespace_definition !body) @expand
(namespace_definition name: (_)? @name body: (_)) @namespace
[(namespace_use_clause) (require_expression) (require_once_expression) (include_expression)
 (include_once_expression)] @import

(class_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(trait_declaration name: (_) @name body: (_) @body) @define.trait
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @define.function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @define.method
(const_element . (name) @name) @define.constant
(enum_case name: (_) @name) @define.constant
(property_declaration type: (_)? @type (property_element (variable_name (name) @name))) @define.field

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

(simple_parameter type: (_)? @type name: (_) @bind)
(variadic_parameter name: (_) @bind)
(property_promotion_parameter type: (_)? @type name: (_) @bind)
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @field))
(catch_clause type: (_) @type name: (_) @bind)
[(assignment_expression) (foreach_statement)] @expand

[(anonymous_function) (arrow_function)] @scope.function
(anonymous_class) @scope.type
(compound_statement) @branch
(return_statement (_) @return)

[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression) (object_creation_expression)] @call
(class_constant_access_expression) @use
(binary_expression "instanceof" right: (_) @use)
