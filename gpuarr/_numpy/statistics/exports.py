"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .histograms import bincount, histogram, histogram2d, histogram_bin_edges, histogramdd
from .nan_reductions import (
    nanargmax,
    nanargmin,
    nancumprod,
    nancumsum,
    nanmax,
    nanmean,
    nanmin,
    nanprod,
    nanstd,
    nansum,
    nanvar,
)
from .quantiles import median, nanmedian, nanpercentile, nanquantile, percentile, quantile
from .reductions import (
    all,
    amax,
    amin,
    any,
    argmax,
    argmin,
    max,
    mean,
    min,
    prod,
    ptp,
    std,
    sum,
    var,
)
from .weighted import average, corrcoef, cov
