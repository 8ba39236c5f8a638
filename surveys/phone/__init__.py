"""The interviewer's phone: its app, its sign-in, its caseload, and what to do when it is lost or full."""
