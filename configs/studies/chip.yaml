# What do a third port, a larger UB or more bandwidth buy on the operators of a decoder layer?
#   build/aivsim sweep configs/studies/chip.yaml --out build/chip
version: 1
workloads:
  - {name: add, op: add, inputs: ["rand:f16[1024,4096]", "rand:f16[1024,4096]"]}
  - {name: gelu, op: gelu_v2, inputs: ["rand:f16[1024,4096]"], attrs: {approximate: 0}}
  - {name: softmax, op: softmax, inputs: ["rand:f16[128,32000]"], attrs: {dim: -1}}
vary:
  vector.ports: [2, 3, 4]
  memory.read_gbps: [1630, 2445, 3260]
  ub.bytes: {from: 262144, to: 524288, times: 2}
