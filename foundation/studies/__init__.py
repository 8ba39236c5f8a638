"""Creating a study, and its own pages."""
