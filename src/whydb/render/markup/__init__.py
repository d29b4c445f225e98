"""Documents and code for the web page, as trees and lists of plain values: never as HTML."""
