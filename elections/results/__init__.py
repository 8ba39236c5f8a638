"""The pages of past elections, and of this one's count."""
