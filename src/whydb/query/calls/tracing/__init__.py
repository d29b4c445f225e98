"""Follow each occurrence of a name in the files' text, to a use, a doubt or a dismissal."""
