# A thousand points of some hundred thousand instructions each.
workloads:
  - {kernel: ../../kernels/softmax.pto, blocks: 2, args: ["rand:f32[512,1000]", "zero:f32[512,1000]", 512, 1000]}
  - {op: silu, inputs: ["rand:f16[512,4096]"]}
vary:
  vector.ports: {from: 1, to: 4}
  vector.dispatch_width: {from: 2, to: 6}
  memory.read_gbps: {from: 800, to: 2400, step: 400}
  chip.clock_mhz: {from: 1200, to: 2000, step: 200}
