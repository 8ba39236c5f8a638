"""The drawn booths' results at the previous election."""
