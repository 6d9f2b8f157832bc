"""The public functions and their results. `croprl_league` exports them, and the commands call them."""
