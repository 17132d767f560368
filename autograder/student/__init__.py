"""What students use: the notebook's `lesson` object, and the `check` and `hint` commands."""
