"""The questions that whydb answers: a folder each, and `shared` for what several need.

A question reads through a `Reader`. It writes nothing, and knows no SQL.
"""
