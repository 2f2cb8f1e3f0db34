# Which of the vector pipeline's structures matter? A sample of 600 among its 28,800 designs.
#   build/aivsim sweep configs/studies/pipeline.yaml --out build/pipeline
version: 1
set:
  chip.cores: 1
  # Copies take next to no time, so that the pipeline shows.
  dma.in.bytes_per_cycle: 4096
  dma.out.bytes_per_cycle: 4096
workloads:
  - {op: tanh, inputs: ["rand:f32[32768]"]}
  - {op: rms_norm, inputs: ["rand:f16[32,2048]", "rand:f16[2048]"]}
vary:
  vector.ports: {from: 1, to: 4}
  vector.dispatch_width: {from: 2, to: 7}
  vector.physical_registers: {from: 40, to: 152, step: 16}
  timing.vmul.latency: {from: 4, to: 12, step: 2}
  ub.ports: [1, 2, 3]
  together:
    - {vector.shared_queue: [8, 16, 32, 64, 128], vector.port_queue: [4, 8, 16, 26, 52]}
  ub.store_buffer: [3, 6]
sample: {points: 600, seed: 1}
