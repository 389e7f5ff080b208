"""Where pages come from: the examples, noise, and files."""
