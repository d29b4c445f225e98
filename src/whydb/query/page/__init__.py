"""What only the web page asks. Each module has its operations and their results."""
