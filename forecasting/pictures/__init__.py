"""The charts of a run, drawn from its stored figures."""
