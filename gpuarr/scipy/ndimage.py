"""Filters, morphology, interpolation and measurements of images; see docs/scipy.md."""

# mypy: implicit-reexport

import typing as _typing

from .._numpy.namespaces import public_names
from .._scipy.lacking import lacking_names
from .._scipy.ndimage.derivatives import gaussian_filter
from .._scipy.ndimage.derivatives import gaussian_filter1d
from .._scipy.ndimage.derivatives import gaussian_gradient_magnitude
from .._scipy.ndimage.derivatives import gaussian_laplace
from .._scipy.ndimage.derivatives import laplace
from .._scipy.ndimage.derivatives import prewitt
from .._scipy.ndimage.derivatives import sobel
from .._scipy.ndimage.interpolation import affine_transform
from .._scipy.ndimage.interpolation import map_coordinates
from .._scipy.ndimage.interpolation import rotate
from .._scipy.ndimage.interpolation import shift
from .._scipy.ndimage.interpolation import zoom
from .._scipy.ndimage.linear import convolve
from .._scipy.ndimage.linear import convolve1d
from .._scipy.ndimage.linear import correlate
from .._scipy.ndimage.linear import correlate1d
from .._scipy.ndimage.linear import uniform_filter
from .._scipy.ndimage.linear import uniform_filter1d
from .._scipy.ndimage.measurements import center_of_mass
from .._scipy.ndimage.measurements import label
from .._scipy.ndimage.measurements import mean
from .._scipy.ndimage.measurements import sum_labels
from .._scipy.ndimage.morphology import binary_closing
from .._scipy.ndimage.morphology import binary_dilation
from .._scipy.ndimage.morphology import binary_erosion
from .._scipy.ndimage.morphology import binary_opening
from .._scipy.ndimage.morphology import generate_binary_structure
from .._scipy.ndimage.morphology import grey_closing
from .._scipy.ndimage.morphology import grey_dilation
from .._scipy.ndimage.morphology import grey_erosion
from .._scipy.ndimage.morphology import grey_opening
from .._scipy.ndimage.ranks import maximum_filter
from .._scipy.ndimage.ranks import maximum_filter1d
from .._scipy.ndimage.ranks import median_filter
from .._scipy.ndimage.ranks import minimum_filter
from .._scipy.ndimage.ranks import minimum_filter1d
from .._scipy.ndimage.ranks import percentile_filter
from .._scipy.ndimage.ranks import rank_filter
from .._scipy.ndimage.splines import spline_filter
from .._scipy.ndimage.splines import spline_filter1d

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
    __getattr__ = _lacking_names(__name__)
