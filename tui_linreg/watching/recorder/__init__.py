"""Notes the numbers that a program's loops go through. It knows nothing about descent.

This folder runs in the learner's Python, which may be 3.9 and has none of our packages. So it
imports only the standard library, and nothing from the rest of tui_linreg.
"""
