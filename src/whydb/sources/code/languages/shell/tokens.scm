(comment) @comment
((comment) @directive (#match? @directive "^#!/|^#(SBATCH|PBS) "))

";" @ignore
(c_style_for_statement ";" @keep)
(do_group) @block
; Two commands of one word are not one command of two.
(command) @typed
; Where the parser fails, nothing else records which words touch.
(ERROR) @verbatim

[(string) (raw_string) (ansi_c_string) (heredoc_body) (expansion) (regex) (word)] @verbatim
[(translated_string) (simple_expansion) (heredoc_redirect)] @verbatim
