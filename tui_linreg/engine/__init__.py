"""The descent at full speed, with its variants, its history and its stopping rules.

- A `Recipe` holds everything that decides a run, with its changes by step.
- A `Recording` is someone else's m and b at each step. A recipe that has one replays it.
- A `Problem` is the bowl that is descended, given the cost, the scaling and any held parameter.
- A `Phase` is a stretch of a run with no change, and a `Run` is its phases and every m and b.
- A `Step` is what one update saw and did, for the panes to read.

`take_steps` in walk.py is the one loop that makes an update. The rules for stopping are at the top
of stopping.py. A formula speaks only where `Phase.is_plain` or `Phase.stable_limit` allows, which
is never for a recording.

A step costs the same at any number of points, and a run keeps 16 bytes for each. An optimizer's
state is kept only every few thousand steps, and is replayed from there.
"""
