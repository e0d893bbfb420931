"""The parts of the screen. Each turns the player's state into a picture."""
