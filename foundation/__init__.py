"""Studies, teams and roles, jobs, the audit log, tables and charts."""
