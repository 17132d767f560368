"""One folder for each exercise. Students get its public.py, plots.py and built.json, and nothing else."""
