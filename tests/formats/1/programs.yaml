version: 1
workloads:
  - {source: ../../../kernels/examples/softmax.asc, defines: {TILE: $floats}, flags: [-O1], args: [8, 100, 1],
     reads: [add.pto], problem: small, vary: {floats: [2048]}}
  - {program: /bin/true}
