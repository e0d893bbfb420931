"""What a run will do, why, and what would help."""
