"""A row of figures, the table of them, and the hardware that they were measured on."""

import json
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .model import SMOOTHING
from .options import Options
from .process import Timing

COLUMNS = ["Case", "Scale", "Size", "Rate, kernels", "Rate, whole", "Time", "Peak memory", "Error", "Note"]
NOT_INSTALLED = "not installed"


def rounded(value: float, digits: int) -> str:
    """560, not 5.6e+02."""
    return f"{float(f'{value:.{digits}g}'):g}"


def megabytes(size: int) -> str:
    return f"{rounded(size / 1e6, 3)} MB"


@dataclass(frozen=True)
class Error:
    """Statistics of one measure, such as Error("ends", "m", {"median": 0.001, "99%": 0.2})."""

    measure: str
    unit: str
    values: dict[str, float]
    digits: int = 2

    def __str__(self) -> str:
        figures = (f"{name} {rounded(value, self.digits)} {self.unit}" for name, value in self.values.items())
        return f"{self.measure}: {', '.join(figures)}"


@dataclass(frozen=True)
class Row:
    case: str
    size: str = ""
    work: float = 0
    unit: str = ""
    timing: Timing | None = None
    errors: list[Error] = field(default_factory=list)
    note: str = ""
    scale: float = 1
    failed: bool = False

    @property
    def rate(self) -> float | None:
        return self.work / self.timing.seconds if self.timing else None

    @property
    def kernel_rate(self) -> float | None:
        return self.work / self.timing.kernel_seconds if self.timing and self.timing.kernel_seconds else None

    def speed_over(self, other: "Row") -> float:
        assert self.rate and other.rate
        return self.rate / other.rate


def rate_text(rate: float | None, unit: str) -> str:
    if rate is None:
        return ""
    power = next((power for power in (9, 6, 3) if rate >= 10 ** max(power, 4)), 0)
    digits = rounded(rate / 10**power, 3)
    return f"{digits}e{power} {unit}/s" if power else f"{digits} {unit}/s"


def table_line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def line(row: Row) -> str:
    timing = row.timing
    return table_line(
        [
            row.case,
            f"{row.scale:g}",
            row.size,
            rate_text(row.kernel_rate, row.unit),
            rate_text(row.rate, row.unit),
            f"{timing.seconds:.2f} s" if timing else "",
            megabytes(timing.peak_bytes) if timing and timing.peak_bytes else "",
            "; ".join(map(str, row.errors)),
            row.note,
        ]
    )


def processor() -> str:
    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return named[1] if named else platform.machine()


def describe_setting(options: Options) -> dict[str, str]:
    def ask(argument: str) -> str:
        answer = subprocess.run([options.program, argument], capture_output=True, text=True, check=False)
        return "; ".join(answer.stdout.splitlines())

    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    name, (nx, nz) = options.model.name if options.model else "generated", options.shape
    return {
        "Program": f"{ask('--version')}, --backend {options.backend} --threads {options.threads}",
        "Machine": f"{processor()}, {memory / 2**30:.0f} GiB, {platform.system()} {platform.release()}",
        "Devices": ask("devices"),
        "Model": f"{name}, {nx} x {nz} nodes {options.spacing:g} m apart, smoothed by {SMOOTHING} m",
    }


def markdown(setting: dict[str, str], rows: Sequence[Row]) -> str:
    facts = [f"- {name}: {value}" for name, value in setting.items()]
    return "\n".join([*facts, "", table_line(COLUMNS), "|---" * len(COLUMNS) + "|", *map(line, rows)])


def as_json(setting: dict[str, str], rows: Sequence[Row]) -> str:
    figures = [asdict(row) | {"rate": row.rate, "kernel_rate": row.kernel_rate} for row in rows]
    return json.dumps({"setting": setting, "rows": figures}, indent=1) + "\n"
