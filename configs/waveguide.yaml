# Munk's ocean sound channel. Sound is slowest at 1300 m, so rays near that depth are trapped and carry far.

model:
  x: [0, 100000]
  z: [0, 5000]
  vp:
    formula: 1500*(1 + 0.00737*((z - 1300)/650 - 1 + exp(-(z - 1300)/650)))
    spacing: {x: 5000, z: 25}

shots: {x: 0, z: 1000}
angles: {from: 77, to: 103, step: 0.5}  # within 13 degrees of the horizontal
trace: {max_time: 70, step: 0.05}

output:
  paths: {tolerance: 1}
