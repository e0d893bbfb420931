"""The tui-linreg command."""
