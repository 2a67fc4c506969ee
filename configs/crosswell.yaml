# Shots in one well, receivers in another, and a body between them that is 5% slower than its host.
# crosswell_inversion.py finds the body from the traveltimes.

model:
  x: [0, 200]
  z: [0, 300]
  vp:
    formula: 2000 - 100*exp(-((x - 120)^2 + (z - 130)^2)/30^2)
    spacing: 2

shots: {x: 0, z: {from: 5, to: 295, step: 10}}
receivers: {x: 200, z: {from: 5, to: 295, step: 10}}
angles: {from: 20, to: 160, step: 2}
trace: {max_time: 0.25, step: 0.001}

output:
  arrivals: {keep: first, paths: true}
  sensitivity: {x: {from: 0, to: 200, step: 10}, z: {from: 0, to: 300, step: 10}}
  illumination: {x: {from: 0, to: 200, step: 10}, z: {from: 0, to: 300, step: 10}, of: arrivals}
