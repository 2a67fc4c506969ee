"""Pictures of a raytrace result. `result.py` shows how to read one without loading it whole."""
