"""Each chart is described once, in data units. `terminal` and `figure` draw the descriptions."""
