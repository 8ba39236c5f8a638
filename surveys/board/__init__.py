"""The board: what is done, what is left and what is late."""
