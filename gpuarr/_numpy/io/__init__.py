"""Input and output: printing, and moving data to and from the host."""
