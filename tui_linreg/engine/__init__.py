"""The descent at full speed, with its variants, its history and its stopping rules."""
