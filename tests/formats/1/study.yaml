version: 1
base: config.yaml
set: {chip.cores: 4}
check: true
max_instructions: 1000000
timeout: 60
sample: {points: 4, seed: 1}
workloads:
  - {name: add, kernel: add.pto, entry: add, blocks: 2, args: ["rand:f32[$n]", "rand:f32[$n]", "zero:f32[$n]", $n],
     vary: {n: [64, 300]}}
  - {op: softmax, inputs: ["rand:f16[$shape]"], attrs: {dim: -1}, outputs: [f16], tile: auto, buffers: 2, unroll: 1,
     vary: {together: {shape: [[2, 64], [4, 32]], memory.read_gbps: [800, 1600]}}}
  - {name: replayed, trace: add.trace}
vary:
  vector.ports: {from: 1, to: 2}
