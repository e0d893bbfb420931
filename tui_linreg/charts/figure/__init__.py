"""Charts drawn by Matplotlib, for paper, slides and notebooks. It needs no display.

Matplotlib is slow to load, so `choices`, `contents` and `signature` do without it.
"""
