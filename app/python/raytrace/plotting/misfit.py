"""How an inversion went: RMS and chi-squared, from the starting model to the last."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..errors import InputError
from . import style
from .canvas import Canvas
from .options import Options
from .pick_table import CHI2
from .reader import Array, Reader
from .time_unit import TimeUnit


def draw_history(axes: Axes, values: Array) -> None:
    axes.plot(values, "o-", color=style.colour(2), markersize=3.5, linewidth=1, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.set_xlabel("Iteration")
    style.add_grid(axes)


def note_unmatched(axes: Axes, counts: Array) -> None:
    """A misfit can also fall because picks are lost."""
    if counts.any():
        text = f"Picks with no arrival:\n{counts[0]:,} at first, {counts[-1]:,} at last"
        axes.text(0.97, 0.96, text, transform=axes.transAxes, ha="right", va="top", fontsize="small")


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    if "inversion" not in result:
        raise InputError(f"{result.name} holds no /inversion: plot the file that `raytrace invert` wrote")
    rms, chi2 = result["inversion/rms"], result["inversion/chi2"]
    target = result.result.attrs_of("inversion")["target_chi2"]
    left, right = canvas.add_rows(2, 2, 0.33) if options.width > style.NARROW else canvas.add_rows(2, 1, 0.8)

    draw_history(left, rms)
    unit = TimeUnit.suiting(rms[-1])
    unit.label_ticks(left.yaxis)
    left.set(
        ylabel=f"RMS residual ({unit.name})",
        ylim=options.tlim or (0, 1.08 * np.nanmax(rms) or None),
        title=f"RMS from {unit.text(rms[0])} to {unit.text(rms[-1])}",
    )
    note_unmatched(left, result["inversion/unmatched"])

    draw_history(right, chi2)
    line = right.axhline(target, color=style.colour(1), linestyle="--", linewidth=0.8)
    right.legend([line], [f"target, {target:g}"], loc="upper right")
    low, high = np.nanmin([target, *chi2[chi2 > 0]]) / 1.5, np.nanmax([target, *chi2]) * 1.5
    right.set(
        yscale="log",
        ylim=(low, high),
        ylabel=f"{CHI2} per pick",
        title=f"{CHI2} from {style.rounded(chi2[0])} to {style.rounded(chi2[-1])}",
    )
    right.yaxis.set_major_locator(LogLocator(subs=[1.0, 2.0, 5.0] if high < 1000 * low else [1.0]))
    right.yaxis.set_major_formatter("{x:g}")
    right.yaxis.set_minor_formatter(NullFormatter())
