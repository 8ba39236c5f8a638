"""States and parties: settling what a file calls them, renaming and merging them, and their pages."""
