"""Tolerances that several files share. One that is particular to a file is at the top of that file.

A TIME is in seconds, a PLACE or a LENGTH in metres and an ANGLE in degrees. The rest are shares of the value.
They suit a model of a few km and times of a few seconds, and each bounds the error that its comment names,
often with a wide margin.
"""

# Rounding.
FLOAT64_SHARE = 1e-12  # some arithmetic in float64, whose last place is 2e-16
FLOAT64_PLACE = 1e-9  # that share of a km
FLOAT32_ROUNDING = 1e-7  # a single rounding to float32, which is at most 6e-8
FLOAT32_SHARE = 1e-6  # several of those
FLOAT32_TIME = 1e-6  # likewise: the last place of 1 s is 1.2e-7
FLOAT32_PLACE = 1e-3  # likewise: the last place of 2 km is 1.2e-4
FLOAT32_GATHERED = 1e-5  # roundings that gather along a ray or across a lattice

# Rays that are shot, in single precision.
RAY_PLACE = 0.01  # what the steps and their rounding add up to
RAY_TIME = 5e-6  # the time that a wave takes to go that far

# Arrivals whose aiming reaches its goal, so that little but the error of the steps is left.
AIMING_GOAL = 1e-7  # the miss at which aiming ends, over the ray's length
STRAIGHT_TIME = 1e-7  # that share of a second: on straight legs the steps add nothing
AIMED_TIME = 1e-6  # ten times that, for the steps and for longer rays
AIMED_SHARE = 1e-6  # ten times the goal, likewise
AIMED_AMPLITUDE = 1e-5  # spreading and amplitude come from a derivative of the ray, and get a digit more
AIMED_ANGLE = 1e-4  # 2 mm at a km
AIMED_PLACE = 0.01  # of a bounce or a path's end, which a slanting ray moves by several times its miss

# Any arrival.
ARRIVAL_TIME = 1e-5  # a wave goes about 2 cm in it: the miss that a search may accept
ARRIVAL_PLACE = 0.05  # that miss, 5e-6 of the model's size, in a model of 10 km
ARRIVAL_ANGLE = 1e-3  # 2 cm at a km
ARRIVAL_SHARE = 1e-4  # 2 cm in 200 m: what the miss may change on a short ray
SPREADING_SHARE = 1e-3  # the error of the tube's width through layers and gradients, and so of an amplitude
AMPLITUDE_SHARE = 2e-3  # twice that, for coefficients, which change fast near a critical angle

# Tables from rays, which are interpolated across a ray tube.
TABLE_TIME = 5e-5
WIDE_TUBE_TIME = 1e-4  # in 3-D, or where rays fan out past an interface
TABLE_SPREADING = 5e-3  # also of an amplitude or an angle: these are only linear across the tube

# The eikonal solver.
LATTICE_TIME = 2e-4  # the default spacing aims at 1e-4 of the time across the model
SMOOTH_LATTICE_TIME = 5e-5  # with no interface, where the solver is of second order

# Illumination and sensitivity.
CELL_LENGTH = 0.01  # the rounding of float32 lengths, summed over cells or rays
POLYLINE_LENGTH = 0.1  # they follow a polyline, which may stray from the ray by 1e-5 of the model's size

# Seismograms.
SAMPLED_PEAK = 0.03  # samples 4 ms apart may miss the peak of a 15 Hz Ricker wavelet by 2.7%
