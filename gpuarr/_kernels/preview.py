"""What a launch would be, found by planning it for a stand-in that builds nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from .._runtime import sources
from . import elementwise
from .formula import Formula
from .geometry import View

if TYPE_CHECKING:
    from .._runtime.capabilities import Capabilities
    from .._runtime.context import Context
    from .._runtime.programs import Describe


class Preview(NamedTuple):
    items: int
    group_size: int
    bytes_moved: int
    source: str


class _Unbuilt:
    """Stands in for both a context and the kernel that it would build."""

    def __init__(self, capabilities: Capabilities) -> None:
        self.capabilities = capabilities
        self.max_group_size = capabilities.max_group_size

    def kernel(
        self, name: str, files: Sequence[str], defines: Mapping[str, object], prelude: str
    ) -> _Unbuilt:
        self.files, self.prelude = files, prelude
        self.defines = {**sources.device_defines(self.capabilities), **defines}
        return self

    def described(self, describe: Describe) -> _Unbuilt:
        self.describe = describe
        return self

    def allocate(self, size: int) -> None:
        pass

    def upload(self, buffer: None, host: object) -> None:
        pass


def preview(
    capabilities: Capabilities,
    formula: Formula,
    destination: View,
    views: tuple[View | None, ...],
    inputs: Sequence[object],
    *,
    full: bool,
) -> Preview:
    """Of `inputs`, only the identity matters. Unless `full`, the source leaves includes as such."""
    unbuilt = _Unbuilt(capabilities)
    launch = elementwise.plan(cast("Context", unbuilt), formula, destination, views)
    source = (sources.assemble if full else sources.outline)(unbuilt.files, unbuilt.defines)
    _, bytes_moved = unbuilt.describe(inputs)
    return Preview(*launch.global_size, *launch.local_size, bytes_moved, unbuilt.prelude + source)
