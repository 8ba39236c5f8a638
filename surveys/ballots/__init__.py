"""The secret ballot: papers, seals and keys."""
