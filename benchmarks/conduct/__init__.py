"""How simulated interviewers depart from the ideal: honest habits, and ways of faking."""
