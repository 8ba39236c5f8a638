"""The uploads that set up an election."""
