"""A run is a good guest in the user's process: options, sessions, messages, signals and threads."""

import _thread
import json
import logging
import os
import signal
import subprocess
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import raytrace
from harness import TIMEOUT, small_survey, write_survey
from support import ENDLESS, EVERYTHING, GRID, VP, X, Z, assert_same_data, in_new_python, python_line, run
from tolerances import STRAIGHT_TIME

DOUBTFUL = small_survey(angles={"from": 0, "to": 10, "count": 1})


def test_nothing_is_written_or_printed(capfd):
    run(small_survey(output={"file": "named.h5"}))
    assert list(Path().iterdir()) == []
    assert capfd.readouterr() == ("", "")


def test_a_file_is_replaced_only_by_force():
    run(small_survey(), output="out.h5")
    written = Path("out.h5").stat()
    assert len(run(small_survey(), output="out.h5")["rays/t"]) == 34
    with pytest.raises(raytrace.InputError, match="force=True"):
        run(small_survey(angles=[0]), output="out.h5")
    assert Path("out.h5").stat().st_mtime_ns == written.st_mtime_ns


def test_threads_and_memory_do_not_change_the_data():
    assert_same_data(run(EVERYTHING, threads=np.int64(1), memory="64K"), run(EVERYTHING, memory=1 << 30))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"backend": "gpu"}, "backend.*cuda"),
        ({"threads": 0}, "threads.*1 to"),
        ({"threads": 10**30}, "threads.*whole number"),
        ({"threads": 1.5}, "threads.*whole number"),
        ({"memory": "lots"}, "memory.*256M"),
        ({"device": 0, "backend": "cpu"}, "device.*backend"),
        ({"output": ""}, "output"),
        ({"output": "absent/out.h5"}, "absent.*`output`"),
    ],
)
def test_bad_options_are_refused_in_pythons_words(options, words):
    with pytest.raises(raytrace.InputError, match=words) as refusal:
        raytrace.run(small_survey(), **options)
    assert "--" not in str(refusal.value)


def test_a_missing_gpu_is_a_run_error(has_gpu):
    if has_gpu:
        pytest.skip("there is a CUDA device")
    with pytest.raises(raytrace.RunError, match='backend="cpu"'):
        raytrace.run(small_survey(), "cuda")


def test_a_changed_session_gives_what_a_new_run_would(backend):
    session = raytrace.Session(small_survey(model={"vp": GRID | {"values": VP}}), backend)
    first = session.run()
    session.set("model.vp.values", 1.1 * VP)
    session.set("trace.step", None)
    changed = small_survey(model={"vp": GRID | {"values": 1.1 * VP}}, trace={"max_time": 3})
    assert_same_data(session.run(), raytrace.run(changed, backend))
    assert session.survey == session.run()["survey"]
    assert_same_data(session.run("out.h5"), session.run())
    assert_same_data(first, raytrace.run(small_survey(model={"vp": GRID | {"values": VP}}), backend))


def test_a_session_keeps_its_reflectors_when_a_field_changes_and_moves_them_when_asked(backend):
    def survey(vp, z):
        reflectors = [{"name": "m", "depth": {"x": np.array([500, 2000, 3500]), "z": z}, "smooth": 100}]
        model = {"x": [0, 4000], "z": [0, 1500], "vp": vp, "reflectors": reflectors}
        return small_survey(
            model=model, phases=[{"events": [{"reflect": "m"}]}], receivers={"x": 1800, "z": 0}
        )

    bent, flat = np.array([900, 1100, 800]), np.full(3, 600)
    session = raytrace.Session(survey(2000, bent), backend)
    session.set("model.vp", 2500)
    assert_same_data(session.run(), raytrace.run(survey(2500, bent), backend))
    session.set("model.reflectors.m.depth.z", flat)
    result = session.run()
    np.testing.assert_allclose(result["arrivals/t"], np.hypot([800, 700], 1200) / 2500, atol=STRAIGHT_TIME)
    assert np.nanmax(result.to_xarray("model/reflectors")["z"].sel(reflector=0)) == 600


def test_a_session_is_not_touched_by_a_refusal_or_by_the_callers_array():
    values = VP.copy()
    session = raytrace.Session(small_survey(model={"vp": GRID | {"values": values}}), "cpu")
    before = session.run()
    values[:] = 1000
    with pytest.raises(raytrace.InputError, match=r"model\.vp"):
        session.set("model.vp.values", -VP)
    session.set("units", "m")  # after which the model is built again
    assert_same_data(session.run(), before)


@pytest.mark.parametrize("key", ["model.vp", "model.q", "model.density.value"])
def test_a_field_beside_a_model_file_is_refused(key):
    Path("m.nd").write_text("0 5 3\n20 6 3\n")
    session = raytrace.Session(small_survey(model={"file": "m.nd", "x": [0, 4000]}), "cpu")
    with pytest.raises(raytrace.InputError, match="unknown key"):
        session.set(key, 3.0)
    session.set("model.x", [0, 5000])
    assert session.run()["model/x"][-1] == 5000


def test_new_points_read_nothing_again_but_their_pairs():
    np.save("vp.npy", VP)
    Path("p.csv").write_text("shot,receiver\n0,b\n")
    receivers = {"name": ["a", "b"], "x": np.array([1200.0, 1400.0]), "z": 500}
    survey = small_survey(model={"vp": GRID | {"file": "vp.npy"}}, pairs={"file": "p.csv"})
    moved = {"shots": {"x": 500, "z": 0}, "receivers": {"name": ["b", "a"], "x": [900, 1400], "z": 500}}
    expected = run(survey | moved)
    session = raytrace.Session(survey | {"receivers": receivers}, "cpu")
    Path("vp.npy").unlink()
    session.set("shots.x", 500)
    session.set("pairs.file", "p.csv")
    session.set("receivers.x.0", 900)
    session.set("receivers.name", ["b", "a"])
    assert_same_data(session.run(), expected)
    assert session.run()["arrivals/receiver"].tolist() == [0]


def test_labelled_values_replace_the_placing_and_keep_the_smoothing():
    session = raytrace.Session(small_survey(model={"vp": GRID | {"values": VP, "smooth": 200}}), "cpu")
    with pytest.raises(raytrace.InputError, match="only as a whole"):
        session.set("model.vp.values.0.0", 1600)
    section = xr.DataArray(VP.T / 900, {"z": Z, "x": 2 * X}, ("z", "x"), attrs={"units": "km/s"})
    session.set("model.vp.values", section)
    assert_same_data(session.run(), run(small_survey(model={"vp": {"values": section, "smooth": 200}})))


def test_a_change_whose_warning_is_an_error_is_not_made():
    session = raytrace.Session(small_survey(), "cpu")
    before = session.survey
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(raytrace.RaytraceWarning):
            session.set("angles", DOUBTFUL["angles"])
    assert session.survey == before


def test_a_warning_points_at_the_caller():
    with pytest.warns(raytrace.RaytraceWarning, match=r"angles.count: a count of 1") as caught:
        raytrace.run(DOUBTFUL, "cpu")
    assert [warning.filename for warning in caught] == [__file__]


def test_a_warning_made_an_error_stops_the_call():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(raytrace.RaytraceWarning):
            run(ENDLESS | {"angles": DOUBTFUL["angles"]})
        assert len(run(small_survey())["rays/t"]) == 34


def test_the_log_goes_through_logging(caplog):
    with caplog.at_level(logging.INFO, "raytrace"):
        run(small_survey(), threads=1)
    assert any(message.startswith("backend: cpu, 1 thread") for message in caplog.messages)
    assert {record.name for record in caplog.records} == {"raytrace"}


@pytest.fixture
def _ctrl_c_raises():
    """A shell starts a background job with SIGINT ignored, and Python then ignores interrupt_main too."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("_ctrl_c_raises")
@pytest.mark.parametrize("output", [None, "out.h5"])
def test_another_thread_can_interrupt_and_the_session_goes_on(backend, output):
    session = raytrace.Session(ENDLESS, backend)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        session.run(output)
    assert not Path("out.h5").exists()
    session.set("shots.x", 1000)
    session.set("trace.step", 0.004)
    assert len(session.run()["rays/t"]) == 500


def test_a_stop_does_not_wait_for_a_grid_to_be_read():
    from raytrace import _core  # not above, where it would fail before `support` can skip this file

    Path("v.txt").write_text("2000 2000\n2000 wrong\n")
    survey = write_survey(small_survey(model={"vp": {"file": "v.txt", "axes": ["x", "z"], "spacing": 4000}}))
    call = _core.Call(_core.Settings("cpu", 1, "256M", None))
    with pytest.raises(raytrace.InputError, match="wrong"):
        _core.load_file(call, survey)
    call.stop()
    with pytest.raises(RuntimeError, match="stopped on request"):
        _core.load_file(call, survey)


def test_ctrl_c_reaches_pythons_own_handler():
    code = (
        "import logging, signal, raytrace; signal.signal(signal.SIGINT, lambda *_: sys.exit(7));"
        f"logging.basicConfig(level='INFO'); raytrace.run({ENDLESS}, 'cpu')"
    )
    with subprocess.Popen(python_line(code), stderr=subprocess.PIPE, text=True) as child:
        assert any("backend: cpu" in line for line in child.stderr)
        child.send_signal(signal.SIGINT)
        assert child.wait(TIMEOUT) == 7


@pytest.mark.parametrize("survey", [ENDLESS, small_survey()], ids=["one long run", "many short ones"])
def test_python_may_exit_while_a_daemon_thread_traces(survey):
    done = in_new_python(
        "import threading, time, raytrace\n"
        f"def trace():\n  while True: raytrace.run({survey}, 'cpu')\n"
        "for _ in range(3): threading.Thread(target=trace, daemon=True).start()\n"
        "time.sleep(1)"
    )
    assert done.stderr == ""


@pytest.mark.parametrize("as_if_unsafe", [False, True])
def test_a_child_forked_during_a_load_can_trace(as_if_unsafe):
    """The parent's load waits on a pipe until the child has ended."""
    os.mkfifo("slow.yaml")
    done = in_new_python(
        "import os, signal, threading, raytrace\n"
        f"from raytrace import _core; _core.HDF5_IS_THREAD_SAFE &= {not as_if_unsafe}\n"
        "threading.Thread(target=raytrace.Session, args=('slow.yaml', 'cpu')).start()\n"
        "with open('slow.yaml', 'w') as pipe:\n"
        "  if not os.fork():\n"
        f"    signal.alarm(20); sys.exit(len(raytrace.run({small_survey()}, 'cpu')['rays/t']))\n"
        "  print(os.waitstatus_to_exitcode(os.wait()[1]))\n"
        f"  pipe.write({json.dumps(small_survey())!r})"
    )
    assert done.stdout == "34\n"


def test_threads_read_and_write_files_side_by_side():
    xr.Dataset({"vp": (("x", "z"), VP)}, {"x": X, "z": Z}).to_netcdf("vp.nc", engine="h5netcdf")
    survey = small_survey(model={"vp": {"file": "vp.nc"}})
    shared = raytrace.Session(survey, "cpu")
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(run, survey, output=f"{i}.h5" if i % 2 else None) for i in range(16)]
        jobs += [pool.submit(shared.run) for _ in range(4)]
    for job in jobs:
        assert_same_data(job.result(), shared.run())


@pytest.mark.parametrize("order", ["raytrace._core, h5py, netCDF4", "netCDF4, h5py, raytrace._core"])
def test_other_copies_of_hdf5_may_share_the_process(order):
    xr.Dataset({"vp": (("x", "z"), VP)}, {"x": X, "z": Z}).to_netcdf("vp.nc", engine="h5netcdf")
    write_survey(small_survey(model={"vp": {"file": "vp.nc"}}), "survey.yaml")
    done = in_new_python(
        f"import {order}\n"
        "ours = raytrace.run('survey.yaml', 'cpu', output='out.h5')['rays/t']\n"
        "with h5py.File('out.h5') as file: print((file['rays/t'][:] == ours).all())\n"
        "with netCDF4.Dataset('out.h5') as file: print((file['rays/t'][:] == ours).all())"
    )
    assert done.stdout.split() == ["True", "True"]


def test_a_run_imports_little_and_leaves_the_signals_alone():
    done = in_new_python(
        "signals = lambda: [line for line in open('/proc/self/status') if line[:6] in ('SigIgn', 'SigCgt')]\n"
        "import threading; threading.Thread().start()\n"  # glibc takes a signal for the first thread
        f"before = signals(); import raytrace; raytrace.run({small_survey()}, 'cpu')\n"
        "print(before == signals(), {'h5py', 'matplotlib', 'xarray'} & set(sys.modules))"
    )
    assert (done.stdout, done.stderr) == ("True set()\n", "")
