"""Stand-ins for the manual's tools that a test cannot have: python stand_ins.py TOOL ARGUMENT...

The launchers really run their jobs, one task after another. The others check their arguments against the
checkout, and neither install nor build anything.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def parse(arguments, values=(), flags=(), rest=None):
    """Refuses any option that is not listed. `rest` is the nargs of the other words."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in values:
        parser.add_argument(name)
    for name in flags:
        parser.add_argument(name, action="store_true")
    if rest:
        parser.add_argument("rest", nargs=rest)
    return parser.parse_args(arguments)


def launch(line, **variables):
    subprocess.run(line, env=os.environ | {name: str(value) for name, value in variables.items()}, check=True)


def mpirun(arguments):
    job = parse(arguments, ["-n"], rest="...")
    for rank in range(int(job.n)):
        launch(job.rest, OMPI_COMM_WORLD_RANK=rank, OMPI_COMM_WORLD_SIZE=job.n)


def sbatch(arguments):
    resources = ["--time", "--nodes", "--ntasks-per-node", "--cpus-per-task", "--gpus", "--gpus-per-node"]
    job = parse(
        arguments, [*resources, "--array", "--dependency", "--kill-on-invalid-dep"], ["--parsable"], "..."
    )
    first, last = map(int, (job.array or "0-0").split("-"))
    for task in range(first, last + 1):
        launch(
            job.rest,
            SLURM_ARRAY_TASK_ID=task,
            SLURM_NTASKS=int(job.nodes or 1) * int(job.ntasks_per_node or 1),
        )
    print(1)


def srun(arguments):
    step = parse(
        arguments, ["--nodes", "--ntasks", "--gres", "--export", "--kill-on-bad-exit", "--wait"], rest="..."
    )
    tasks = int(step.ntasks or os.environ["SLURM_NTASKS"])
    for rank in range(tasks):
        launch(step.rest, SLURM_PROCID=rank, SLURM_STEP_NUM_TASKS=tasks)


def presets(kind):
    listed = json.loads((ROOT / "CMakePresets.json").read_text())[f"{kind}Presets"]
    return [preset["name"] for preset in listed if not preset.get("hidden")]


def assert_is_build_tree(folder):
    assert str(folder) in ["build", *(f"build-{name}" for name in presets("configure"))], folder


def cmake(arguments):
    call = parse(arguments, ["--preset", "--install", "--prefix"], ["--build"])
    if call.install:
        assert_is_build_tree(call.install)
    else:
        assert call.preset in presets("build" if call.build else "configure")


def ctest(arguments):
    assert parse(arguments, ["--preset"]).preset in presets("test")


def cpack(arguments):
    config = Path(parse(arguments, ["--config"]).config)
    assert config.name == "CPackConfig.cmake"
    assert_is_build_tree(config.parent)
    (config.parent / "packages").mkdir(parents=True)
    (config.parent / "packages" / "raytrace_0_all.deb").touch()


def sudo(arguments):
    """Runs nothing: the package to be installed, or the script, must be there."""
    if arguments[:2] == ["apt-get", "install"]:
        assert all(Path(package).is_file() for package in arguments[2:])
    else:
        assert os.access(ROOT / arguments[0], os.X_OK)


def pip(arguments):
    call = parse(arguments[1:], ["--config-settings"], ["--no-deps"], rest=1)
    assert arguments[0] in ("install", "wheel") and call.rest == ["."]
    if call.config_settings:
        option = re.fullmatch(r"cmake\.define\.(\w+)=\w+", call.config_settings)[1]
        lists = "".join(file.read_text() for file in [ROOT / "CMakeLists.txt", ROOT / "cuda/CMakeLists.txt"])
        assert re.search(rf"(option|set)\({option} ", lists)


def conda(arguments):
    call = parse(arguments, ["--file"], rest=2)
    if call.rest == ["env", "create"]:
        Path("environment").write_text((ROOT / call.file).read_text())
    else:
        assert call.rest[0] == "activate" and f"\nname: {call.rest[1]}\n" in Path("environment").read_text()


def build_or_test(arguments):
    """Building and testing are what has brought us here, so those scripts have nothing left to do."""
    call = parse(arguments, ["--preset", "-k"])
    assert call.preset in [None, *presets("configure")]
    tests = "".join(f"{file.name}\n{file.read_text()}" for file in ROOT.glob("tests/*/test_*.py"))
    assert call.k is None or re.search(rf"^(def )?test_\w*{call.k}", tests, re.MULTILINE)


def benchmark(arguments):
    """Far too slow to run. The real script reads the arguments, and stops at the last that it checks."""
    line = [ROOT / "scripts/benchmark", *arguments, "--folder", "nowhere"]
    refusal = subprocess.run(line, capture_output=True, text=True, check=False).stderr
    assert "--folder nowhere: no such folder" in refusal, refusal


def nlloc(arguments):
    """Finds the node of LOCGRID at which the picks agree best with their TIME2D grids."""
    import numpy as np  # slow to load, and no other stand-in needs it
    from scipy.interpolate import interpn

    control = {words[0]: words[1:] for words in map(str.split, Path(arguments[0]).read_text().splitlines())}
    picks, _, root, output = control["LOCFILES"]

    def axes_of(words):
        return [float(words[3 + i]) + float(words[6 + i]) * np.arange(int(words[i])) for i in range(3)]

    x, y, z = np.meshgrid(*axes_of(control["LOCGRID"]), indexing="ij")
    origin_times = []
    for station, _, _, _, phase, _, _, _, seconds, *_ in map(str.split, Path(picks).read_text().splitlines()):
        name = f"{root}.{phase}.{station}.time"
        grid, (_, east, north, _), _ = map(str.split, Path(f"{name}.hdr").read_text().splitlines())
        _, distances, depths = axes_of(grid)
        times = np.fromfile(f"{name}.buf", "f4").reshape(len(distances), len(depths))
        distance = np.hypot(x - float(east), y - float(north))
        origin_times.append(float(seconds) - interpn((distances, depths), times, (distance, z)))
    best = np.std(origin_times, axis=0).argmin()
    Path(output).with_name("last.hyp").write_text(
        f"HYPOCENTER x {x.flat[best]} y {y.flat[best]} z {z.flat[best]}\n"
    )


ON_PATH = {tool.__name__: tool for tool in (mpirun, sbatch, srun, cmake, ctest, cpack, sudo, pip, conda)}
TOOLS = {f"build/{name}": tool for name, tool in (ON_PATH | {"NLLoc": nlloc}).items()} | {
    "scripts/build": build_or_test,
    "scripts/test": build_or_test,
    "scripts/benchmark": benchmark,
}

if __name__ == "__main__":
    TOOLS[sys.argv[1]](sys.argv[2:])
