(comment) @comment
(function_definition name: (_) @name body: (_) @body) @define.function
(program (variable_assignment name: (variable_name) @name) @define.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @define.variable))
(command name: (command_name (word) @_name) (#any-of? @_name "source" ".")) @import
(command_name (word) @call.bare)
