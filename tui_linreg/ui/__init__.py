"""The full-screen app: the only package that imports Textual.

`keys` lists every key, `controls` acts on them, `player` paces the run, `arrangement` places the
`panes`, `watcher` runs a program at each save, and `leaving` asks before work is lost.

To stay quick, a table works out only the rows in view, and a pane repaints only its changed lines.
A frame begins only once the last is painted, so a key never waits behind a queue of them. Long work
is done a little at a time between frames, as a thread would fight them for Python's lock.

Textual reads a plain string as markup, so users' text goes in as segments, as `Content`, or with
`markup=False`. It cannot stop a thread worker, so slow file work uses `jobs`.
"""
