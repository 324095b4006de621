"""What serves one driver, or one version of pyopencl."""
