"""Draws the tables that the other scripts print: `python benchmarks/plot.py TABLES PICTURE`."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

_ROW = re.compile(r"^\| (.+) \| .+ \| (.+) \| .+ \| ([\d.,]+) \| .*\|$", re.MULTILINE)
_SIZED = re.compile(r"(.+) at ([\d,]+)")
_TIMES = FuncFormatter(lambda ratio, _: f"{ratio:g}\N{MULTIPLICATION SIGN}")


class Result(NamedTuple):
    work: str
    peer: str
    ratio: float


def draw_ratios(axes: Axes, results: list[Result]) -> None:
    ratios = [each.ratio for each in results]
    colours = ["tab:blue" if ratio >= 1 else "tab:orange" for ratio in ratios]
    axes.barh(range(len(ratios)), [ratio - 1 for ratio in ratios], left=1, color=colours)
    labels = [f"{each.work.partition(' (peak')[0]} / {each.peer}" for each in results]
    axes.set_yticks(range(len(ratios)), labels, fontsize="small")
    axes.set(xscale="log", ylim=(len(ratios), -1), xlabel="the peer's time over gpuarr's")
    axes.xaxis.set_major_formatter(_TIMES)
    axes.tick_params(top=True, labeltop=True)
    axes.grid(axis="x", alpha=0.3)


def draw_sizes(axes: Axes, results: list[Result]) -> None:
    lines: dict[str, list[tuple[int, float]]] = {}
    for each in results:
        name, size = _SIZED.fullmatch(each.work).groups()
        lines.setdefault(name, []).append((int(size.replace(",", "")), each.ratio))
    for name, points in lines.items():
        axes.loglog(*zip(*points, strict=True), "o-", label=name)
    axes.axhline(1, color="0.4")
    axes.set(xlabel="float32 elements", ylabel="NumPy's time over gpuarr's")
    axes.yaxis.set_major_formatter(_TIMES)
    axes.grid(alpha=0.3)
    axes.legend()


def main(tables: str, picture: str) -> None:
    text = Path(tables).read_text(encoding="utf-8")
    results = [
        Result(work, peer, float(ratio.replace(",", "")))
        for work, peer, ratio in _ROW.findall(text)
    ]
    sized = [each for each in results if _SIZED.fullmatch(each.work)]
    others = [each for each in results if each not in sized and each.peer in ("CuPy", "cuBLAS")]
    others = others or [each for each in results if each not in sized and each.peer == "NumPy"]
    heights = [0.17 * len(others), 2.6]
    page = Figure(figsize=(8.5, sum(heights) + 1), layout="constrained")
    page.suptitle(re.search(r", on (.+)", text)[1])
    above, below = page.subfigures(2, height_ratios=heights)
    draw_ratios(above.subplots(), sorted(others, key=lambda each: -each.ratio))
    draw_sizes(below.subplots(), sized)
    page.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
