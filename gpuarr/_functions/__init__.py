"""The public functions, one module for each section of the Array API standard."""
