(comment) @comment

[(class) (module) (call)] @expand
(method name: (_) @name body: (_)? @body) @define.function
(singleton_method name: (_) @name body: (_)? @body) @define.method
(assignment left: [(constant) (scope_resolution)]) @expand
(operator_assignment left: [(constant) (scope_resolution)] operator: "||=") @expand
(superclass (_) @base)
(alias name: (_) @field alias: (_) @value)

(assignment left: (identifier) @assign right: (_) @value)
(operator_assignment left: (identifier) @assign right: (_) @value)
(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field right: (_) @value)
(program (assignment left: (identifier) @private))
[(method_parameters (identifier) @bind) (block_parameters (identifier) @bind)
 (lambda_parameters (identifier) @bind) (left_assignment_list (identifier) @bind)
 (destructured_parameter (identifier) @bind) (exception_variable (identifier) @bind)]
[(optional_parameter name: (_) @bind) (keyword_parameter name: (_) @bind)
 (splat_parameter name: (_) @bind) (hash_splat_parameter name: (_) @bind)
 (block_parameter name: (_) @bind)]

[(block) (do_block) (lambda)] @scope
[(then) (else) (rescue)] @branch

; A bare name is a call, unless it is a variable.
[(body_statement (identifier) @call.maybe) (then (identifier) @call.maybe)
 (else (identifier) @call.maybe) (block_body (identifier) @call.maybe)
 (argument_list (identifier) @call.maybe) (binary (identifier) @call.maybe)
 (interpolation (identifier) @call.maybe) (call receiver: (identifier) @call.maybe)
 (assignment right: (identifier) @call.maybe) (if condition: (identifier) @call.maybe)
 (if_modifier (identifier) @call.maybe) (unless_modifier (identifier) @call.maybe)]
(super) @call
(scope_resolution) @use
[(argument_list (constant) @use) (element_reference (constant) @use) (exceptions (constant) @use)]
(assignment left: (left_assignment_list (constant) @name)) @define.constant
