"""Pictures of a result, for `raytrace plot` (command.py) and for `Result.plot` (notebook.py)."""
