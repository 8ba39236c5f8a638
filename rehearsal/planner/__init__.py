"""The planner: rehearse the designs that a budget allows, and choose one."""
