"""What `raytrace plot` starts. It also runs by itself: python3 plot.py RESULT -o FILE"""

import sys
from pathlib import Path

# In a checkout the package is in app/python. Once installed it lies beside this file, which comes first.
sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "app" / "python"))

from raytrace.plotting.command import main

if __name__ == "__main__":
    sys.exit(main())
