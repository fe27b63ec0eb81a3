"""Draws our cycles as a share of the others'. It needs Debian's python3-matplotlib."""

from __future__ import annotations

import importlib
from pathlib import Path

from cycles.rivals import BY_HAND, XDSL


def draw(path: Path) -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "wafercc", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(7.5, 5), layout="constrained")
    for rival, contests, colour in (
        ("xDSL's CSL", XDSL, "#2a6fb0"),
        ("CSL written by hand", BY_HAND, "#d9822b"),
    ):
        bars = axes.barh(
            [each.name for each in contests],
            [each.gain for each in contests],
            color=colour,
            label=f"against {rival}",
        )
        axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("Their estimated cycles divided by ours, in one simulator")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    axes.set_xlim(0, 3.2)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else {})
