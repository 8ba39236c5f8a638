"""Long work, run by Celery workers or by a local child process."""
