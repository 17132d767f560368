"""A course folder, graded into nbgrader's own gradebook."""
