"""The first tier: one prebuilt kernel that takes a formula as data; see `cl/interpreter`."""

from .launch import run as run
from .program import is_common as is_common
