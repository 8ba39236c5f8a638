"""Who works where: areas, assignments and field sheets."""
