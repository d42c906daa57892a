"""Makes the files of dist/ from a finished build."""
