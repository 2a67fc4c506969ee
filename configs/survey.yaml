# 48 shots along the surface of an earth whose velocity grows with depth, so that every ray is an arc.
# Lengths are in metres, times in seconds. x grows to the right and z downward.

model:
  x: [0, 5000]
  z: [0, 1000]
  vp: {value: 1500, gradient: {z: 0.6}}  # 1500 m/s at the surface, 2100 m/s at the bottom

shots: {x: {from: 150, step: 100, count: 48}, z: 0}

# Take-off angles in degrees from straight down, positive toward +x: one ray each, from every shot.
angles: {from: -85, to: 85, count: 18}

trace:
  max_time: 4.0  # a ray ends here, unless it has left the model
  step: 0.01     # of the Runge-Kutta integration

output:
  paths: {interval: 0.004}  # a sample of each ray every 4 ms, whatever the step
