"""What `raytrace plot` starts. It also runs by itself: python3 plot.py RESULT -o FILE"""

import sys

from raytrace_plot.command import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
