# Traveltime tables for Kirchhoff migration around a fast dome with a slow gas cloud beside it.

model:
  x: [0, 8000]
  z: [0, 3000]
  vp:
    formula: >-
      1800 + 0.5*z
      + 1500*exp(-((x - 5500)/900)^2 - ((z - 2200)/1000)^2)
      - 600*exp(-((x - 2600)/450)^2 - ((z - 1000)/300)^2)
    spacing: 25

shots: {x: {from: 1000, to: 7000, step: 1000}, z: 0}
angles: {from: -90, to: 90, step: 2}  # the range to search; the fan refines itself
trace: {max_time: 4.5, step: 0.004}

output:
  tables:
    x: {from: 0, to: 8000, step: 40}
    z: {from: 0, to: 3000, step: 40}
    keep: [first, strongest]
    fields: [t, angle, spreading]
    fill: true  # first arrivals also where no ray goes
