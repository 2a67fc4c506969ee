# A salt dome under a patch of receivers. Its flanks throw reflections far to the side, and the fast salt
# bends the rays that pass through it to its base.

model:
  x: [0, 6000]
  y: [0, 5000]
  z: [0, 3200]
  layers:
    - {name: sediment, vp: {value: 1900, gradient: {z: 0.5}}, density: 2200}
    - name: salt
      top: {formula: "2400 - 1500*exp(-((x-3000)/1100)^2 - ((y-2500)/850)^2)", spacing: 50}
      vp: 4500
      density: 2160
    - {name: basement, top: {value: 2700, gradient: {x: 0.03}}, vp: 5500, density: 2650}

shots: {x: [1500, 3000, 4500], y: [1200, 2500, 3800], z: 0, grid: true}
receivers:  # every x with every y
  x: {from: 600, to: 5400, step: 200}
  y: {from: 500, to: 4500, step: 200}
  z: 0
  grid: true

phases:
  - {name: top salt, events: [{reflect: salt}]}
  - {name: base salt, events: [{reflect: basement}]}

angles: {from: 0, to: 75, step: 5}       # from straight down
azimuths: {from: 0, to: 345, step: 15}   # from +y toward +x; these go all the way round
trace: {max_time: 3.5, step: 0.02}

output:
  arrivals: {paths: true}
  paths: {tolerance: 5}
  illumination:
    of: arrivals
    x: {from: 0, to: 6000, step: 100}
    y: {from: 0, to: 5000, step: 100}
    z: {from: 0, to: 3200, step: 100}
