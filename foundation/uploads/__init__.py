"""Every upload is read, shown, and only then saved."""
