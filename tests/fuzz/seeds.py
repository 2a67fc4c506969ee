"""Writes each fuzzer's first inputs into FOLDER/TARGET: a byte of options, then a file that is read well."""

import struct
import sys
from pathlib import Path

# The bits of the first byte, as grid.cpp and table.cpp read them.
SHAPE, SPACING, AXES, INLINE, VOLUME, SURFACE = 1, 2, 4, 64, 192, 200
RECEIVERS, COLUMNS, PAIRS, IN_3D = 1, 4, 8, 16
VALUES = [1500.0 + i for i in range(12)]


def record(size: int, order: str, fields: dict[int, tuple[str, float]]) -> bytes:
    """A header with a value of a struct type at each byte, counted from 1."""
    header = bytearray(size)
    for byte, (kind, value) in fields.items():
        struct.pack_into(order + kind, header, byte - 1, value)
    return bytes(header)


def traces(order: str, fields: list[dict[int, tuple[str, float]]]) -> bytes:
    samples = struct.pack(order + "4f", *VALUES[:4])
    return b"".join(record(240, order, {115: ("H", 4), **each}) + samples for each in fields)


def segy(order: str, revision: int, inlines: int) -> bytes:
    binary = record(400, order, {17: ("H", 5000), 21: ("H", 4), 25: ("H", 5), 301: ("B", revision)})
    bins = [(row + 1, column) for row in range(inlines) for column in (1, 2, 4)]
    return (
        b" " * 3200
        + binary
        + traces(
            order, [{181: ("i", 9 * c), 185: ("i", 7 * r), 189: ("i", r), 193: ("i", c)} for r, c in bins]
        )
    )


def netcdf() -> bytes:
    """One dimension, one attribute and one variable."""
    name = b"\0\0\0\1x\0\0\0"
    dimensions = struct.pack(">2i", 10, 1) + name + struct.pack(">i", 2)
    attributes = struct.pack(">2i", 12, 1) + name + struct.pack(">2if", 5, 1, 0)
    variables = struct.pack(">2i", 11, 1) + name + struct.pack(">7i", 1, 0, 0, 0, 5, 8, 100)
    return b"CDF\1\0\0\0\0" + dimensions + attributes + variables + bytes(8)


def grid_seeds() -> dict[str, list[tuple[int, bytes]]]:
    raw = struct.pack("<12f", *VALUES)
    marker = struct.pack("<i", len(raw))
    listed = "\n".join(map(str, VALUES)).encode()
    npy = b"{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }\n"
    rsf = b'n1=4 n2=3 d1=-5 d2=1 o1=9 unit2="km" label1=Depth in=stdin data_format='
    nodes = "".join(f"{x};{z};1500,5\n" for x in (0, 1, 5) for z in (0, 9)).encode()
    return {
        "raw": [
            (SHAPE | SPACING, raw),
            (SHAPE | SPACING, marker + raw + marker),
            (SHAPE | SPACING | VOLUME, raw * 4),
        ],
        "npy": [(SPACING | AXES, b"\x93NUMPY\1\0" + struct.pack("<H", len(npy)) + npy + raw)],
        "rsf": [
            (0, rsf + b"native_float\f\f\4" + raw),
            (0, rsf + b"ascii_float\f\f\4" + listed),
            (0, b"n3=2 d3=5 " + rsf + b"native_float\f\f\4" + raw * 2),
        ],
        "segy": [(0, segy(">", 1, 1)), (INLINE, segy("<", 2, 2)), (0, segy(">", 1, 3))],
        "su": [(0, traces(order, [{181: ("f", 5), 189: ("f", 9)}] * 3)) for order in "<>"],
        "netcdf": [(0, netcdf())],
        "text": [
            (SHAPE | SPACING, listed),
            (SPACING | AXES, b"# model\n1500,1600\n1700,1800\n"),
            (0, nodes),
            (0, b"x (km);elevation;vp [m/s]\n" + nodes),
            (SURFACE, b"x;y;elevation\n" + nodes),
            (0, b"".join(y + row for y in (b"0;", b"7;") for row in nodes.splitlines(keepends=True))),
        ],
    }


def table_seeds() -> dict[str, list[tuple[int, bytes]]]:
    group = b" 1 -100.001000.00\n 1    0.50   1.50\n         0      1\n 1 1200.00\n 0    2.00\n         0\n"
    place = b"338931.7 5540693.4  78.7\n".rjust(38)
    return {
        "points": [
            (0, b'\xef\xbb\xbfLine 7\r\nName;X (m);y;Depth\r\n;km;m;m\r\n"a";1.000,5;0;2\r\n;;\r\n'),
            (RECEIVERS, b"# offset z\n1D3 2 # near\n3\t4\n"),
            (COLUMNS, b"a,1,2\nTotal,3,4\n"),
            (PAIRS, b"shot,receiver\n0,R 1\n"),
            (RECEIVERS | IN_3D, b"dx,dy,depth\n1,2,3\n"),
        ],
        "sps": [
            (0, b"H201" + b"0.3048;".rjust(35) + b"\nS    100.00    102.00  1E1   016.0" + place),
            (0, b"RL7" + b"1021G1".rjust(25) + b" " * 6 + place),
            (1, b"X 10001       710    100.00    102.001    1   121    100.00    101.00    112.001\n"),
        ],
        "profile": [
            (0, b"depth (km),vp,vs\n0,1500,0\n1,,0\nmoho\n1,8000,4000\n2,8100,NaN\n"),
            (0, b"~V\nWRAP. YES :\n~W\nNULL. -9 :\n~C\nDEPT.F :\nDT.US/F :\n~A\n9\n80\n8\n-9\n7\n90\n"),
        ],
        "pick_table": [
            (0, b"Shot;Receiver;Phase;Time (ms);Error (%)\nA;1;Pg;560,5;2\nB;2;Pn;270;\n"),
            (1, b"0 1 0.5\n0 2 0.75\n"),
        ],
        "sgt": [(0, b"2 # sensors\n#x y z\n0 1 0\n5 2 0\n2\n#g s t/ms valid\n2 1 4 1\n0 0 nan 0\n1\n3 4\n")],
        "tx": [(0, b"5.07 1 0 0\n-12345.678-12345.678     0.025         1\n0 0 0 -1\n")],
        "rayinvr": [(0, group * 3 + b" 2 1200.00\n 0   40.00\n")],
        "wavelet": [(0, b"Time (ms);Amplitude\n-4;0\n0;1,5\n4;0\n"), (1, b"0 0\n1 0.004\n-1 0.008\n")],
        "earth": [
            (0, b"P\nS\n0 5 3 2\n9 5 3 2\n9 8 0 3\n99 9 0 3\n"),
            (1, b"/* a */ 0 5 3 2 99 40\n9 5 3 2 99 40\nmantle\n9 8 4 3 99 40\n"),
        ],
    }


def main(folder: Path) -> None:
    grids = grid_seeds()
    detect = [(0, content) for seeds in grids.values() for _, content in seeds]
    for target, seeds in {**grids, **table_seeds(), "detect": detect}.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, (options, content) in enumerate(seeds):
            (folder / target / f"seed{number}").write_bytes(bytes([options]) + content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
