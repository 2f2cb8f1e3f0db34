# Which tile size, buffer count and unroll suit an operator, and how many blocks a kernel?
#   build/aivsim sweep configs/studies/tiling.yaml --out build/tiling
version: 1
set:
  chip.cores: 8
workloads:
  - op: silu
    inputs: ["rand:${type}[256,4096]"]
    vary:
      type: [f16, f32]
      tile: {from: 512, to: 8192, times: 2}
      buffers: [1, 2, 3]
      unroll: [1, 2]
  - name: softmax
    kernel: ../../kernels/softmax.pto
    args: ["rand:f32[$rows,$columns]", "zero:f32[$rows,$columns]", $rows, $columns]
    vary:
      together: {rows: [2048, 256], columns: [128, 1024]}
      blocks: [1, 2, 4, 8, 16]
