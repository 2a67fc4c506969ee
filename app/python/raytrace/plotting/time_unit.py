"""Seconds or milliseconds. Only the labels change: what is drawn stays in seconds, as --tlim does."""

from dataclasses import dataclass

from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter

from . import style


@dataclass(frozen=True)
class TimeUnit:
    name: str
    per_second: float

    @staticmethod
    def suiting(seconds: float) -> "TimeUnit":
        return TimeUnit("ms", 1000) if abs(seconds) < 0.5 else TimeUnit("s", 1)

    def text(self, seconds: float) -> str:
        return f"{style.rounded(seconds * self.per_second)} {self.name}"

    def label_ticks(self, axis: Axis) -> None:
        def tick(seconds: float, _: int) -> str:
            return f"{round(seconds * self.per_second, 9) + 0:g}".replace("-", "\N{MINUS SIGN}")

        if self.per_second != 1:
            axis.set_major_formatter(FuncFormatter(tick))
