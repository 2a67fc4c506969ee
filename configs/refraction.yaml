# A hammer line over a buried valley. Its first breaks are the direct wave near the shot, then head waves
# along the water table and along the bedrock.

model:
  x: [0, 240]
  z: [-5, 60]
  layers:
    - name: soil
      top: {x: [0, 80, 160, 240], z: [-3, 0, 1, -2]}
      vp: 500
    - {name: saturated, top: 5, vp: 1600}
    - name: bedrock
      top: {x: [0, 90, 120, 150, 170, 240], z: [16, 20, 34, 32, 19, 15], shape: linear}
      vp: 4200

shots: {x: {from: 0, to: 240, step: 60}, z: surface}
receivers: {x: {from: 0, to: 240, step: 2.5}, z: surface}

output:
  arrivals: {method: eikonal, paths: true}
  tables: {method: eikonal, x: {from: 0, to: 240, step: 0.5}, z: {from: -5, to: 60, step: 0.5}}
