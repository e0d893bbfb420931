"""What is being watched: the selected step, branches, races, pacing and lessons.

A `Plan` holds the settings that were given. It chooses α and the scaling if they were not, and
gives a recipe for each racer. A `Session` holds the run or the race, and every pane, chart and
export reads it. `lessons` and `stages` read a lesson, a `guide` takes its answers, and the
`logbook` keeps them.
"""
