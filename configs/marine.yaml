# A streamer towed over a syncline. Its focus lies below the sea, so the reflection makes a bow tie.

model:
  x: [0, 8000]
  z: [0, 3000]
  layers:
    - {name: water, vp: 1500, vs: 0, density: 1030}
    - name: sediment
      top: {x: [0, 8000], z: [480, 560]}
      vp: {value: 1800, gradient: {z: 0.4}, at: top}
      vs: 800
      density: 2000
      q: 150
    - name: limestone
      top:
        x: {from: 0, to: 8000, step: 1000}
        z: [1650, 1650, 1620, 1800, 2400, 1800, 1620, 1650, 1650]
      vp: 4000
      vs: 2200
      density: 2500

shots: {x: {from: 500, to: 5500, step: 200}, z: 8}
receivers: {offset: {from: 100, to: 2475, step: 25}, z: 10}  # the spread moves with the shot

phases:
  - {name: seabed, events: [{reflect: sediment}]}
  - {name: syncline, events: [{reflect: limestone}]}
  - {name: multiple, events: [{reflect: sediment}, {reflect: surface}, {reflect: sediment}]}

angles: {from: -80, to: 80, step: 2}
trace: {max_time: 3.5, step: 0.016}

output:
  arrivals: {paths: true}
  paths: {tolerance: 2}
  seismograms: {interval: 0.004, duration: 3.2, wavelet: {ricker: 20}, component: pressure}
