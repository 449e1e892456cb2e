"""What the built-in experiments on ML-KEM and ML-DSA are written with. All of it is internal."""
