"""What has been uploaded about the election, and what is missing."""
