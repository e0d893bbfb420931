"""Reports, histories and lessons, and writing them safely."""
