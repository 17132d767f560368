"""What a check is, how it runs, and how a failure is explained. Knows no exercise by name."""
