"""Running a learner's program, finding its descent by the numbers, and having that judged."""
