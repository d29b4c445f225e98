(jsx_element) @markup
[(jsx_text) (html_character_reference)] @text
((jsx_expression) @space (#match? @space "^\\{\\s*[\"'] [\"']\\s*\\}$"))
((jsx_expression . (comment) .) @comment)
; An attribute knows no escapes.
(jsx_attribute (string) @raw)
((jsx_element open_tag: (jsx_opening_element name: (identifier) @_name)
              (jsx_expression (template_string) @spaced))
 (#eq? @_name "style"))
