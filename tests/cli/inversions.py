"""Picks made from known models, and running raytrace invert on them."""

import numpy as np
from numpy.testing import assert_allclose

import harness
from harness import (
    Result,
    evenly,
    raytrace,
    trace,
    unused_name,
    write_survey,
)

SAME_RMS = 1e-9  # a share: float64 sums of the same residuals, in another order


BOX = {"x": [0, 100], "z": [0, 200]}
WELLS = {"shots": {"x": 0, "z": evenly(5, 195, 16)}, "receivers": {"x": 100, "z": evenly(5, 195, 16)}}
SLOW_BODY = {"formula": "2000 - 200*exp(-((x-50)^2 + (z-80)^2)/20^2)", "spacing": 2}
FIRST_BREAKS = {"arrivals": {"method": "eikonal"}}


def invert_arguments(survey, output, *flags):
    return ["invert", write_survey(survey), "-o", output, "--backend", harness.current_backend, *flags]


def invert(survey, *flags):
    output = unused_name("result", ".h5")
    return Result(output, log=raytrace(*invert_arguments(survey, output, *flags)).stderr)


def picks_of(survey, noise, error=None):
    """The survey's arrivals, with noise, as a file of picks."""
    truth = trace(survey)
    t = truth["arrivals/t"] + np.random.default_rng(0).normal(0, noise, len(truth["arrivals/t"]))
    rows = zip(
        truth["arrivals/shot"],
        truth["arrivals/receiver"],
        truth["phases/name"][truth["arrivals/phase"]],
        t,
        strict=True,
    )
    file = unused_name("picks", ".csv")
    file.write_text("shot,receiver,phase,t\n" + "".join("{},{},{},{:.8f}\n".format(*row) for row in rows))
    return {"file": str(file), "error": error or noise}


def crosswell(noise=5e-5, error=None, start=2000, **settings):
    picks = picks_of(WELLS | {"model": BOX | {"vp": SLOW_BODY}, "output": FIRST_BREAKS}, noise, error)
    return WELLS | {"model": BOX | {"vp": start}, "picks": picks, "invert": {"spacing": 10} | settings}


def assert_descends_to_target(result):
    chi2 = result["inversion/chi2"]
    assert (np.diff(chi2) < 0).all()
    assert 0.8 < chi2[-1] <= 1 < chi2[-2]
    assert (np.diff(result["inversion/smoothing"][1:]) <= 0).all()
    assert_allclose(
        result["inversion/rms"][-1], np.sqrt(np.nanmean(result["residuals/residual"] ** 2)), rtol=SAME_RMS
    )
    assert "warning" not in result.log
