# A slow lens focuses the wave. Behind it the wavefront folds, and receivers there see three arrivals.

model:
  x: [0, 6000]
  z: [0, 2400]
  vp:
    formula: 2200 + 0.1*z - 680*exp(-((x - 1900)^2 + (z - 1200)^2)/550^2)
    spacing: 20

shots: {x: 200, z: 1200}
receivers: {x: 5800, z: {from: 0, to: 2400, step: 20}}
angles: {from: 50, to: 130, step: 0.25}
trace: {max_time: 3, step: 0.004}

output:
  paths: {tolerance: 0.5}  # only the samples needed to stay within half a metre of the ray
  arrivals: true
