"""Exports a result, and reads the file back as another program would."""

import csv
import shlex
from pathlib import Path

import numpy as np
import pytest

from harness import raytrace

SEGY_TIME = 1e-6  # seconds: the unit of SEG-Y's sample interval


SEGY_PLACES = [
    "SourceX",
    "SourceY",
    "GroupX",
    "GroupY",
    "CDP_X",
    "CDP_Y",
    "SourceDepth",
    "ReceiverGroupElevation",
]


def as_csv(result, what):
    """The columns by their headings, as text."""
    raytrace("export", result.path, "--what", what, "-o", "out.csv")
    with Path("out.csv").open(newline="") as file:
        heading, *rows = csv.reader(file)
    return dict(zip(heading, np.array(rows).T, strict=True))


def as_rsf(result, *flags):
    """The header's keys, and the values."""
    raytrace("export", result.path, "-o", "out.rsf", *flags)
    header = dict(word.split("=", 1) for word in shlex.split(Path("out.rsf").read_text()) if "=" in word)
    return header, np.fromfile(header["in"], "f4")


def as_segy(result):
    """The traces, and their headers with the scalar applied. The file must name its maker and its times."""
    raytrace("export", result.path, "-o", "out.sgy")
    segyio = pytest.importorskip("segyio")
    with segyio.open("out.sgy", ignore_geometry=True) as file:
        assert b"RAYTRACE" in file.text[0]
        np.testing.assert_allclose(file.samples / 1000, result["seismograms/t"], atol=SEGY_TIME)
        fields = {name: file.attributes(number)[:] for name, number in segyio.tracefield.keys.items()}
        scalar = fields["SourceGroupScalar"][0]
        for name in SEGY_PLACES:
            fields[name] = fields[name] * (scalar if scalar > 0 else -1 / scalar)
        return file.trace.raw[:], fields


class Vtk:
    def __init__(self, result, *flags):
        reader = pytest.importorskip("vtkmodules.vtkIOHDF").vtkHDFReader()
        self.as_array = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy
        raytrace("export", result.path, "-o", "out.hdf", *flags)
        reader.SetFileName("out.hdf")
        reader.Update()
        self.data = reader.GetOutput()
        self.points = np.array([self.data.GetPoint(i) for i in range(self.data.GetNumberOfPoints())])

    def on_points(self, name):
        return self.as_array(self.data.GetPointData().GetArray(name))

    def on_cells(self, name):
        return self.as_array(self.data.GetCellData().GetArray(name))

    def nodes_in(self, result, group):
        """Each point's indices in the group's arrays."""
        places = zip("xyz", (self.points * [1, 1, -1]).T, strict=True)
        return tuple(np.abs(at[:, None] - result[f"{group}/{axis}"]).argmin(axis=1) for axis, at in places)
