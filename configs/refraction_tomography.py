"""Makes noisy first-break picks over the buried valley of refraction.yaml, and inverts them.

    python3 refraction_tomography.py valley.png

It needs the raytrace module. The inversion starts from a plain gradient, and knows nothing of the layers.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from matplotlib.figure import Figure

import raytrace

NOISE = 0.0005  # s
STYLE: dict[str, Any] = {"vlim": (400, 4500), "colormap": "viridis_r", "exaggeration": 1}


def main(picture: str) -> None:
    survey = yaml.safe_load(Path(__file__).with_name("refraction.yaml").read_text())
    survey["shots"]["x"]["step"] = 15
    survey["output"] = {"arrivals": {"method": "eikonal"}}
    truth = raytrace.run(survey)

    picks = {key: truth[f"arrivals/{key}"] for key in ("shot", "receiver", "t")}
    picks["t"] = abs(picks["t"] + np.random.default_rng(1).normal(0, NOISE, len(picks["t"])))
    ground = {
        "top": survey["model"]["layers"][0]["top"],
        "vp": {"value": 500, "gradient": {"z": 55}, "at": "top"},
    }
    start = survey["model"] | {"z": [-5, 90], "layers": [ground]}  # deep enough for the longest rays
    found = raytrace.invert(
        survey | {"model": start, "picks": picks | {"error": NOISE}, "invert": {"bounds": [200, 6000]}}
    )
    chi2 = found["inversion/chi2"]
    print(f"chi2 falls from {chi2[0]:.0f} to {chi2[-1]:.2f} in {len(chi2) - 1} iterations")

    figure = Figure(figsize=(9, 5.6), constrained_layout=True)
    above, below = figure.subplots(2)
    truth.plot("model", ax=above, **STYLE)
    found.plot("tomogram", ax=below, rays=0, zlim=(-5, 60), **STYLE)
    above.set_title("True", loc="left")
    below.set_title("Recovered", loc="left")
    figure.savefig(picture, dpi=120)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
