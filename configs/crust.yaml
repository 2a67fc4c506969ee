# A wide-angle line across a thickening crust: turning rays, reflections and the head wave along the Moho.

units: km

model:
  x: [0, 300]
  z: [0, 60]
  layers:
    - {name: upper_crust, vp: {value: 5.7, gradient: {z: 0.035}}}
    - name: lower_crust
      top: {x: [0, 300], z: [17, 20]}
      vp: {value: 6.6, gradient: {z: 0.02}, at: top}
    - name: mantle  # an interface is named after the layer below it: this top is the Moho
      top: {x: [0, 100, 200, 300], z: [33, 35, 40, 42]}
      vp: 8.0

shots: {x: [5, 295], z: 0}
receivers: {x: {from: 0, to: 300, step: 3}, z: 0}

phases:
  - {name: Pg, events: [{turn: upper_crust}]}
  - {name: PcP, events: [{reflect: lower_crust}]}
  - {name: PmP, events: [{reflect: mantle}]}
  - {name: Pn, events: [{head: mantle}]}

angles: {from: -90, to: 90, step: 1}
trace: {max_time: 55, step: 0.05}

output:
  arrivals: {paths: true}
  paths: {tolerance: 0.02}
