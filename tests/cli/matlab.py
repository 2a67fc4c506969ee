"""Files as MATLAB saves them, where SciPy cannot."""

from pathlib import Path

import h5py
import numpy as np


def save_matlab_73(file, arrays):
    """Each array is as MATLAB indexes it, with its class."""
    with h5py.File(file, "w", userblock_size=512) as hdf5:
        for name, (array, kind) in arrays.items():
            hdf5.create_dataset(name, data=array.T).attrs["MATLAB_class"] = np.bytes_(kind)
    with Path(file).open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
