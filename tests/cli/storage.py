"""For tests of how results are stored: a survey with every product, and faults in chosen file operations."""

import os
from pathlib import Path

from harness import (
    PROGRAM,
    Result,
    assert_identical,
    evenly,
    raytrace,
    run_arguments,
    small_survey,
    write_survey,
)

SHIM = PROGRAM.parent / "tests" / "store" / "libfault_shim.so"
OFTEN = ("--checkpoint", "1e-9")


def every_product(shots=5):
    mesh = {"x": evenly(0, 4000, 9), "z": evenly(0, 1500, 4)}
    return small_survey(
        model={
            "x": [0, 4000],
            "z": [0, 1500],
            "layers": [
                {"name": "upper", "vp": {"value": 1500, "gradient": {"z": 0.6}}},
                {"name": "lower", "top": 1100, "vp": 3000},
            ],
        },
        shots={"x": evenly(1000, 3000, shots), "z": 50},
        receivers={"x": evenly(600, 3400, 5), "z": 300},
        phases=[{"name": "direct"}, {"name": "PP", "events": [{"reflect": "lower"}]}],
        trace={"max_time": 2.5, "step": 0.02},
        output={
            "paths": {"interval": 0.01},
            "arrivals": {"paths": True},
            "tables": mesh | {"keep": ["first", "strongest"], "fields": ["t", "angle"]},
            "illumination": dict(mesh),
            "sensitivity": dict(mesh),
            "seismograms": {"interval": 0.008, "duration": 2, "wavelet": {"ricker": 10}},
        },
    )


def without_model(survey):
    """Its picture would be most of the writes."""
    return survey | {"output": survey["output"] | {"model": False}}


def faulty(**settings):
    """An environment in which the program runs under tests/store/fault_shim.cpp; see there for settings."""
    assert SHIM.exists(), f"build the tests first: {SHIM} is missing"
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    chosen = {name.upper(): str(value) for name, value in settings.items()}
    return os.environ | {"LD_PRELOAD": str(SHIM), "ASAN_OPTIONS": sanitizer} | chosen


def operations_of(arguments, folder=Path()):
    """Runs a command, and lists its file operations by name."""
    log = folder / "operations"
    raytrace(*arguments, env=faulty(fault_log=log))
    operations = log.read_text().split()
    assert {"pwrite", "rename"} <= set(operations), (
        "the shim misses these, so no fault in them would be tried"
    )
    return operations


def failing_each(name, operations):
    """An environment for each operation of that name, in which that one fails."""
    return [faulty(fault="error", fault_call=name, fault_at=at + 1) for at in range(operations.count(name))]


def files_of(name="out.h5"):
    return sorted(path.name for path in Path().glob(f"*{name}*"))


class Job:
    """A run or an inversion with a checkpoint at every chance; its result; and its file operations."""

    def __init__(self, folder, survey, command="run"):
        self.command = command
        self.survey = write_survey(survey, folder / "survey.yaml")
        self.operations = operations_of(self.arguments(output=folder / "whole.h5"), folder)
        self.whole = Result(folder / "whole.h5")

    def arguments(self, *flags, output="out.h5"):
        return [self.command, *run_arguments(self.survey, output, *OFTEN, *flags)[1:]]

    def break_off(self, fault, *flags, call="rename", at=2, status=None):
        """By default at the second checkpoint."""
        return raytrace(
            *self.arguments(*flags), status=status, env=faulty(fault=fault, fault_call=call, fault_at=at)
        )

    def finish(self, *flags):
        log = raytrace(*self.arguments(*flags)).stderr
        result = Result("out.h5", log)
        assert_identical(result, self.whole)
        assert result.attrs["steps"] == self.whole.attrs["steps"]
        assert files_of() == ["out.h5"]
        return result
