"""Matrix products on NVIDIA's tensor cores."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..product import Product

if TYPE_CHECKING:
    from ...._runtime.context import Context


def try_multiply(context: Context, product: Product) -> bool:
    """Launch `product` on tensor cores, or return False if the portable kernels should run it."""
    if context.capabilities.cuda_capability is None:
        return False
    return False
