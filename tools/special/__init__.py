"""Scripts that work out, with mpmath, what `gpuarr.scipy.special` computes with and is measured by.

python -m tools.special.series        writes the coefficients in cl/math/special/series
python -m tools.special.references    writes the values that `gpuarr accuracy` compares with
"""
