# Dipping shale is faster along its beds than across them. Its P wavefront is no circle, and SV folds into cusps.

model:
  x: [0, 4000]
  z: [0, 3000]
  vp: {value: 2900, gradient: {z: 0.1}}  # vp and vs are the speeds along the axis, across the beds
  vs: 1500
  epsilon: 0.26
  delta: -0.05
  gamma: 0.2
  tilt: -20  # the axis points down and toward -x, so the beds dip by 20 degrees toward +x

shots: {x: 2000, z: 1500}
receivers: {x: 3200, z: {from: 0, to: 3000, step: 20}}
phases:
  - {name: P}
  - {name: SV, wave: S}
  - {name: SH, wave: SH}
angles: {from: -180, to: 180, step: 0.5}  # of the wavefront's normal, from which a ray leans away
trace: {max_time: 1.4}

output:
  paths: {interval: 0.05}
  arrivals: true
