# The Marmousi model, which you supply: put it beside this file, or add --set model.vp.file=/path/to/it.
# These keys describe vp_marmousi_bi from github.com/devitocodes/data (Simple2D). A SEG-Y, SU or RSF copy
# states its own shape, and often its spacing: remove those keys for one.

model:
  vp:
    file: marmousi.f32        # raw float32, depth fastest
    shape: {x: 1601, z: 401}
    spacing: 7.5
    units: km/s
    smooth: 100               # metres; rays need a model that is smooth over a wavelength

shots: {x: {from: 2000, to: 10000, step: 2000}, z: 0}
angles: {from: -80, to: 80, step: 1}
trace: {max_time: 3, step: 0.002}

output:
  paths: {tolerance: 1}
