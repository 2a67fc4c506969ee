# A walkaway VSP: a line of shots passes a deviated well, whose geophones record the direct wave and the
# reflection from a dipping reservoir. The dip takes the reflection points out of the plane of the line.

model:
  x: [0, 4000]
  y: [0, 2400]
  z: [0, 2400]
  layers:
    - {name: overburden, vp: {value: 1900, gradient: {z: 0.5}}, vs: {value: 900, gradient: {z: 0.3}}, density: 2100}
    - {name: reservoir, top: {value: 1800, gradient: {y: 0.18}}, vp: 3900, vs: 2200, density: 2450}

shots: {x: {from: 500, to: 3500, step: 250}, y: 1200, z: 0}
receivers:  # a well is a list of points; this one builds its angle toward the north-east
  x: [1900, 1900, 1902, 1905, 1909, 1914, 1920, 1927, 1935, 1944, 1954, 1965, 1977, 1990, 2005, 2021, 2037, 2055, 2073, 2093, 2113]
  y: [1200, 1200, 1201, 1203, 1206, 1209, 1213, 1218, 1223, 1229, 1236, 1244, 1252, 1260, 1270, 1280, 1291, 1303, 1315, 1328, 1342]
  z: {from: 600, to: 1600, step: 50}

phases:
  - {name: direct}
  - {name: PP, events: [{reflect: reservoir}]}
  - {name: PS, events: [{reflect: reservoir, wave: S}]}

angles: {from: 0, to: 90, step: 5}
trace: {max_time: 2.2, step: 0.02}

output:
  arrivals: {paths: true}
  paths: {tolerance: 2}
  seismograms: {interval: 0.002, duration: 2, wavelet: {ricker: 30}, component: z}
