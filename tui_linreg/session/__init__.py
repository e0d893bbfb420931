"""What is being watched: the selected step, branches, races, pacing and lessons."""
