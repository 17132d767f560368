"""For authors: from solutions/ to notebooks and the handout, and the proof that they are sound."""
