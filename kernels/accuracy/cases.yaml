# The accuracy set: kernels of our own that do what a published measurement did, and the published figures.
# `aivsim-accuracy` runs it; docs/accuracy.md gives the sources in full.
#
# A run has a kernel, and optionally an entry, a config, settings, blocks and arguments as `aivsim run` takes them.
# Each of its figures names what was measured:
#   function  mean cycles of one launch of the vector function
#   cycles    the whole kernel
#   time_us   the same in microseconds
#   mte2, mte3  the cycles for which that pipe was busy
version: 1
runs:
  # On the vendor's simulator, as VfSimulator reports
  - {kernel: activation.pto, entry: silu, args: [16], figures: {silu_16: {function: 160}}}
  - {kernel: activation.pto, entry: silu, args: [96], figures: {silu_96: {function: 538}}}
  - {kernel: activation.pto, entry: swiglu, args: [96], figures: {swiglu_96: {function: 678}}}
  - {kernel: activation.pto, entry: gelu_poly, args: [96], figures: {gelu_poly_96: {function: 2245}}}
  - {kernel: streams.pto, entry: add_once, figures: {add_once: {function: 53}}}
  - {kernel: streams.pto, entry: add_loop, args: [16], figures: {add_16: {function: 72}}}
  - {kernel: streams.pto, entry: post_update, figures: {post_update: {function: 188}}}
  - {kernel: streams.pto, entry: barriers, figures: {barriers: {function: 339}}}
  - kernel: attention.pto
    config: ascend950-72core
    args: ["rand:f32[128,64]", "zero:f16[128,64]"]
    figures:
      attention_function: {function: 713}
      dma_in_32k: {mte2: 1502}
      dma_out_16k: {mte3: 830}
      attention_kernel: {cycles: 3960}

  # On the vendor's simulator, as cann-samples reports. Many launches give the cost of one that follows another.
  - {kernel: streams.pto, entry: axpy, args: [50], figures: {axpy: {function: 621}}}
  - {kernel: nests.pto, entry: sum_columns, args: [50], figures: {sum_columns: {function: 716}}}
  - {kernel: nests.pto, entry: sum_rows, args: [50], figures: {sum_rows: {function: 726}}}
  - {kernel: nests.pto, entry: add_to_rows, figures: {add_to_rows: {function: 356}}}
  - {kernel: nests.pto, entry: add_to_columns, figures: {add_to_columns: {function: 275}}}

  # On silicon, as asc-devkit reports
  - kernel: add.pto
    args: [&square "zero:f16[8192,8192]", *square, *square, 67108864, 4096, 1, 0]
    figures: {add_1: {time_us: 8924.021}}
  - kernel: add.pto
    blocks: 64
    args: [*square, *square, *square, 1048576, 4096, 1, 0]
    figures: {add_2: {time_us: 310.489}}
  - kernel: add.pto
    blocks: 64
    args: [*square, *square, *square, 1048576, 21760, 1, 0]
    figures: {add_3: {time_us: 251.684}, add_3_function: {function: 374.5}}
  - kernel: add.pto
    blocks: 64
    set: [ub.reserved_bytes=0]
    args: [*square, *square, *square, 1048576, 21760, 2, 0]
    figures: {add_4: {time_us: 247.665}}
  - kernel: add.pto
    blocks: 64
    set: [ub.reserved_bytes=0]
    args: [*square, *square, *square, 1048576, 21760, 2, 4]
    figures: {add_5: {time_us: 182.04}}
  - kernel: gelu.pto
    blocks: 64
    args: ["zero:f32[8192,8192]", "zero:f32[8192,8192]"]
    figures: {gelu_1: {time_us: 348.868}, gelu_1_function: {function: 854}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: [&large "zero:f16[12288,12288]", 192, 12288, 1, 64, 1, 1]
    figures: {copy_in_1: {time_us: 884.06}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: [*large, 192, 12288, 64, 64, 1, 1]
    figures: {copy_in_2: {time_us: 208.64}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: [*large, 192, 12288, 64, 1024, 1, 1]
    figures: {copy_in_3: {time_us: 188.52}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: ["zero:f16[12288,12287]", 192, 12287, 64, 1024, 1, 1]
    figures: {copy_in_4: {time_us: 192.07}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: [*large, 192, 12288, 64, 1024, 1, 4]
    figures: {copy_in_5: {time_us: 741.58}}
  - kernel: copy_in.pto
    entry: own_rows
    blocks: 64
    args: [*large, 192, 12288, 64, 1024, 4, 4]
    figures: {copy_in_6: {time_us: 354.95}}
  - kernel: copy_in.pto
    entry: all_rows
    blocks: 64
    args: ["zero:f16[8192,512]", 0]
    figures: {copy_in_7: {time_us: 342.29}}
  - kernel: copy_in.pto
    entry: all_rows
    blocks: 64
    args: ["zero:f16[8192,512]", 1]
    figures: {copy_in_8: {time_us: 335.64}}
