# An offset VSP: one shot at the surface and geophones down a well, which record the direct wave going down,
# reflections coming up, and a conversion to S.

model:
  x: [0, 3000]
  z: [0, 2400]
  layers:
    - {name: overburden, vp: {value: 1900, gradient: {z: 0.5}}, vs: {value: 900, gradient: {z: 0.3}}, density: 2000}
    - {name: shale, top: {x: [0, 3000], z: [850, 950]}, vp: 2900, vs: 1500, density: 2300}
    - {name: reservoir, top: {x: [0, 1500, 3000], z: [1950, 1750, 1900]}, vp: 3900, vs: 2200, density: 2450}

shots: {x: 900, z: 0}
receivers: {x: 1700, z: {from: 100, to: 2200, step: 25}}

phases:
  - {name: direct}
  - {name: PP shale, events: [{reflect: shale}]}
  - {name: PP reservoir, events: [{reflect: reservoir}]}
  - {name: PS reservoir, events: [{reflect: reservoir, wave: S}]}

angles: {from: -10, to: 90, step: 1}
trace: {max_time: 2.5, step: 0.002}

output:
  arrivals: {paths: true}
  paths: {tolerance: 1}
  seismograms: {interval: 0.002, duration: 2.2, wavelet: {ricker: 30}, component: z}
