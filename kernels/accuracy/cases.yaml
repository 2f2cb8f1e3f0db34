# The accuracy set: kernels of our own that do what a published measurement did, and the published figures.
# `aivsim-accuracy` runs it; docs/accuracy.md gives the sources in full.
#
# A run has a kernel, and optionally an entry, a config, settings, blocks and arguments as `aivsim run` takes them.
# With `warm`, it is launched twice and the second launch counts.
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
    config: ascend950-vendor-sim
    args: ["rand:f32[128,64]", "zero:f16[128,64]"]
    figures:
      attention_function: {function: 713}
      dma_in_32k: {mte2: 1502}
      dma_out_16k: {mte3: 830}
      attention_kernel: {cycles: 3960}

  # On the vendor's simulator, as the logs of pto-isa's tile benchmark have it
  - kernel: short.pto
    entry: copy
    config: ascend950-vendor-sim
    args: ["zero:f32[2048]", "zero:f32[2048]", 1, 1, 2048, 2048, 1]
    figures: {dma_in_8k: {mte2: 677}, dma_out_8k: {mte3: 743}}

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

  # On silicon, as swordfate/triton-ascend reports: repeated launches of Triton kernels. A row of another type is as
  # many bytes of f32.
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 8,
     args: ["zero:f32[8192]", "zero:f32[8192]", 8, 1, 1024, 8192, 1],
     figures: {store_g8: {time_us: 0.823}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 8,
     args: ["zero:f32[8192]", "zero:f32[8192]", 8, 1, 1024, 8192, 1],
     figures: {copy_g8: {time_us: 0.97}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[57344]", "zero:f32[57344]", 56, 1, 1024, 57344, 1],
     figures: {store_g56: {time_us: 1.529}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[57344]", "zero:f32[57344]", 56, 1, 1024, 57344, 1],
     figures: {copy_g56: {time_us: 1.836}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[229376]", "zero:f32[229376]", 224, 1, 1024, 229376, 1],
     figures: {store_g224: {time_us: 2.069}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[229376]", "zero:f32[229376]", 224, 1, 1024, 229376, 1],
     figures: {copy_g224: {time_us: 2.681}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[1048576]", "zero:f32[1048576]", 1024, 1, 1024, 1048576, 1],
     figures: {store_g1024: {time_us: 3.328}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[1048576]", "zero:f32[1048576]", 1024, 1, 1024, 1048576, 1],
     figures: {copy_g1024: {time_us: 3.938}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[131072]", "zero:f32[131072]", 256, 1, 512, 131072, 1],
     figures: {A_copy_f16_2k_g256: {time_us: 2.805}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[1048576]", "zero:f32[1048576]", 1024, 1, 1024, 1048576, 1],
     figures: {A_copy_f32_4k_g1024: {time_us: 4.543}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[262144]", "zero:f32[262144]", 256, 1, 1024, 262144, 1],
     figures: {A_copy_f32_4k_g256: {time_us: 2.799}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[65536]", "zero:f32[65536]", 64, 1, 1024, 65536, 1],
     figures: {A_copy_f32_4k_g64: {time_us: 2.357}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[524288]", "zero:f32[524288]", 256, 1, 2048, 524288, 1],
     figures: {A_copy_i64_8k_g256: {time_us: 3.085}}}
  - {kernel: short.pto, entry: copy, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[65536]", "zero:f32[65536]", 256, 1, 256, 65536, 1],
     figures: {A_copy_i8_1k_g256: {time_us: 2.621}}}
  - {kernel: short.pto, entry: sum, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[262144]", "zero:f32[262144]", 256, 1, 1024, 262144, 1],
     figures: {A_load_f32_4k_g256: {time_us: 7.002}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[131072]", "zero:f32[131072]", 256, 1, 512, 131072, 1],
     figures: {A_store_f16_2k_g256: {time_us: 2.539}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[262144]", "zero:f32[262144]", 256, 1, 1024, 262144, 1],
     figures: {A_store_f32_4k_g256: {time_us: 2.472}}}
  - {kernel: short.pto, entry: add_one, config: ascend950-56core, warm: true, blocks: 8,
     args: ["zero:f32[32768]", "zero:f32[32768]", 8, 4, 1024, 32768, 1],
     figures: {B_copy_f32_4k_k4_g8: {time_us: 1.611}}}
  - {kernel: short.pto, entry: add_one, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[3670016]", "zero:f32[3670016]", 56, 64, 1024, 3670016, 1],
     figures: {B_copy_f32_4k_k64_g56: {time_us: 9.142}}}
  - {kernel: short.pto, entry: sum, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[3670016]", "zero:f32[3670016]", 56, 64, 1024, 3670016, 1],
     figures: {B_load_f32_4k_k64_g56: {time_us: 10.230}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[917504]", "zero:f32[917504]", 56, 16, 1024, 917504, 1],
     figures: {B_store_f32_4k_k16_g56: {time_us: 3.809}}}
  - {kernel: short.pto, entry: store, config: ascend950-56core, warm: true, blocks: 56,
     args: ["zero:f32[458752]", "zero:f32[458752]", 56, 4, 2048, 458752, 1],
     figures: {B_store_i64_8k_k4_g56: {time_us: 2.560}}}

  # On silicon, as triton-lang/triton-ascend reports: nanoseconds for a trip, which are the microseconds of 1000
  - {kernel: scalar.pto, entry: load1, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_ld_same_1: {time_us: 274.5}}}
  - {kernel: scalar.pto, entry: load2, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_ld_same_2: {time_us: 278.4}}}
  - {kernel: scalar.pto, entry: load4, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_ld_same_4: {time_us: 281.9}}}
  - {kernel: scalar.pto, entry: load8, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_ld_same_8: {time_us: 288.2}}}
  - {kernel: scalar.pto, entry: load1, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_ld_diff_1: {time_us: 273.8}}}
  - {kernel: scalar.pto, entry: load2, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_ld_diff_2: {time_us: 360.5}}}
  - {kernel: scalar.pto, entry: load4, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_ld_diff_4: {time_us: 717.9}}}
  - {kernel: scalar.pto, entry: load8, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_ld_diff_8: {time_us: 1026.4}}}
  - {kernel: scalar.pto, entry: store1, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_st_same_1: {time_us: 31.9}}}
  - {kernel: scalar.pto, entry: store2, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_st_same_2: {time_us: 47.3}}}
  - {kernel: scalar.pto, entry: store4, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_st_same_4: {time_us: 46.1}}}
  - {kernel: scalar.pto, entry: store8, args: ["zero:i32[256000]", 1000, 1],
     figures: {scalar_st_same_8: {time_us: 33.8}}}
  - {kernel: scalar.pto, entry: store1, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_st_diff_1: {time_us: 33.7}}}
  - {kernel: scalar.pto, entry: store2, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_st_diff_2: {time_us: 91.6}}}
  - {kernel: scalar.pto, entry: store4, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_st_diff_4: {time_us: 177.8}}}
  - {kernel: scalar.pto, entry: store8, args: ["zero:i32[256000]", 1000, 32],
     figures: {scalar_st_diff_8: {time_us: 379.3}}}
