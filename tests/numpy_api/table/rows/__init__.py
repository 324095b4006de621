"""One module for each page of routines in NumPy's manual."""
