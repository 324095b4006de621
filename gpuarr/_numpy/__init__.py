"""NumPy's functions, in packages named after the routine pages of its manual."""
