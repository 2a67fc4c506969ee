"""Pictures of a result, for `raytrace plot` (command.py) and for `Reader.plot` (notebook.py)."""
