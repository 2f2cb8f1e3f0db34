# Ascend 950 with 64 vector cores (the 958x parts). The other presets list their differences from this one.
# `aivsim config show` explains each key, and docs/accuracy.md names the sources.
#
# A tag gives the basis of a value, or of everything in a map:
#   !documented  stated by the vendor or by the PTO specification
#   !measured    read from published runs on silicon or on the vendor's simulator
#   !fitted      chosen, here or in a published model, to reproduce such runs
#   !assumed     a plausible guess
version: 1

chip:
  cores: !documented 64
  clock_mhz: !documented 1650
  start_cycles: !measured 710
  dispatch_cycles: !measured 24
  next_block_cycles: !fitted 750
  argument_cycles: !measured 175
  first_launch: !documented false
  first_launch_cycles: !measured 4250
  sync_all_cycles: !assumed 450
  missing_types: !documented []
  missing_instructions: !documented []

compiler: !documented {schedule: true, fuse_functions: !assumed true}

scalar:
  instruction_cycles: !assumed 1
  float_cycles: !fitted 3
  divide_cycles: !fitted 30
  function_cycles: !measured 11
  fetch_cycles: !fitted 10
  first_fetch_cycles: !fitted 30
  queue_depth: !assumed 32
  flag_cycles: !measured 1
  ub_access_cycles: !fitted 8
  cache_hit_cycles: !measured 4
  cache_miss_cycles: !measured 447
  miss_interval_cycles: !fitted 178
  miss_window: !assumed 16
  store_miss_cycles: !fitted 64
  cache_lines: !assumed 512
  cache_line_bytes: !assumed 64

vector:
  registers: !documented 32
  mask_registers: !documented 8
  physical_registers: !measured 68
  physical_masks: !measured 32
  release_cycles: !measured 6
  start_cycles: !measured 19
  drain_cycles: !measured 12
  overlap_cycles: !fitted 20
  fetch_cycles: !fitted 150
  dispatch_width: !measured 5
  fetch_ahead: !measured 1
  compute_delay: !measured 3
  access_delay: !measured 2
  post_update_cycles: !measured 1
  scalar_cycles: !assumed 1
  loop_depth: !documented 4
  loop_setup_cycles: !measured 2
  loop_fill_cycles: !fitted 2
  outer_loop_cycles: !fitted 1
  loop_end_cycles: !fitted 1
  pointer_cycles: !fitted 3
  address_cycles: !fitted 2
  software_loop_cycles: !fitted 46
  shared_queue: !measured 58
  shared_queue_cycles: !measured 2
  load_queue: !measured 24
  load_queue_cycles: !measured 8
  ports: !documented 2
  port_queue: !fitted 26
  wakeup_cycles: !measured 4
  early_wakeup_cycles: !measured 2
  switch_cycles: !measured 1
  forward_minimum: !measured 2
  forward_lead: !measured 4
  slow_forward_lead: !measured 3
  accumulate_lead: !measured 5
  store_lead: !measured 2
  load_lead: !measured 3
  load_store_lead: !measured 1
  stream_restart_cycles: !assumed 15
  barrier_queue_cycles: !fitted 3
  barrier_retire_cycles: !fitted 2
  store_barrier: !fitted {release: 18, resume: 4, gap: 1}
  load_barrier: !fitted {release: 7, resume: 1, gap: 2}
  full_barrier: !fitted {release: 7, resume: 1, gap: 2}

simt:
  start_cycles: !measured 240
  first_start_cycles: !fitted 700
  warp_start_cycles: !assumed 1
  issue_cycles: !measured 0.5
  latency: !assumed 4
  divide_instructions: !fitted 16
  special_instructions: !assumed 4
  exchange_latency: !assumed 20
  barrier_cycles: !assumed 30
  ub_pass_cycles: !fitted 2
  ub_latency: !assumed 25
  ub_atomic_cycles: !fitted 1.5
  least_cache_bytes: !documented 32768
  most_cache_bytes: !documented 131072
  cache_line_bytes: !documented 128
  cache_ways: !assumed 4
  hit_cycles: !assumed 1
  request_cycles: !fitted 2.9
  load_latency: !fitted 400
  miss_share: !fitted 0.2
  store_latency: !fitted 400
  atomic_cycles: !fitted 330
  reduction_cycles: !fitted 90

ub: !documented
  bytes: 262144
  reserved_bytes: 8192
  stack_bytes: 6144
  ports: 2
  write_ports: 1
  store_delay: !measured 5
  store_buffer: !measured 6
  bank_groups: 8
  banks_per_group: 2
  sub_banks: 4

dma:
  command_cycles: !measured 39
  burst_cycles: !fitted 8.8
  first_launch_cycles: !fitted 800
  chunk_bytes: !assumed 8192
  in: !measured {bytes_per_cycle: 101.6, latency: 175}
  out: !measured {bytes_per_cycle: 129, latency: 150}

memory:
  read_gbps: !measured 1630
  write_gbps: !fitted 1150
  l2_gbps: !documented 5200
  latency: !measured 490
  loaded_latency: !fitted 1300
  scatter: !assumed 1
  backlog_cycles: !fitted 150
  load_window: !assumed 4000
  l2_mib: !fitted 112
  l2_line_bytes: !assumed 128

# An instruction takes the most specific row of: name_f16, name_b16, name_int, name.
timing:
  # Arithmetic
  vadd: !documented {latency: 7, interval: 1, unit: !fitted add}
  vadd_int: !documented {latency: !fitted 7, interval: 2, unit: !fitted add}
  vadds: !documented {latency: 7, interval: 1, unit: !fitted add}
  vadds_int: !documented {latency: !fitted 7, interval: 2, unit: !fitted add}
  vsub: !documented {latency: 7, interval: 1, unit: !fitted add}
  vsub_int: !documented {latency: !fitted 7, interval: 2, unit: !fitted add}
  vaddc: !measured {latency: 7, interval: 2, unit: !assumed add}
  vmul: !documented {latency: 8, interval: 1, unit: !fitted multiply}
  vmul_int: !documented {latency: !fitted 8, interval: 2, unit: !fitted multiply}
  vmuls: !documented {latency: 8, interval: 1, unit: !fitted multiply}
  vmuls_int: !documented {latency: !fitted 8, interval: 2, unit: !fitted multiply}
  vmull: !measured {latency: 8, interval: 2, unit: !assumed multiply, slow_result: true}
  vaxpy: !measured {latency: 9, interval: 1, unit: multiply}
  vmula: !documented {latency: !fitted 9, interval: 1, unit: !assumed multiply}
  vmula_int: !documented {latency: !fitted 9, interval: 2, unit: !assumed multiply}
  vmadd: !documented {latency: !assumed 9, interval: 1, unit: !fitted multiply}
  vmulscvt: !measured {latency: 8, interval: 1, unit: multiply}
  vabsdif: !documented {latency: !assumed 7, interval: 1, unit: !assumed add}
  vprelu: !documented {latency: !assumed 8, interval: 1, unit: !assumed multiply}
  vlrelu: !documented {latency: !fitted 5, interval: 1, unit: !assumed multiply}
  vmax: !documented {latency: !measured 6, interval: 1, unit: !fitted add}
  vmin: !documented {latency: !measured 6, interval: 1, unit: !fitted add}
  vabs: !documented {latency: 5, interval: 1, unit: !assumed add, slow_operands: !measured true}
  vabs_int: !documented {latency: !fitted 7, interval: 2, unit: !assumed add}
  vneg: !documented {latency: !fitted 7, interval: 2, unit: !assumed add}
  vrelu: !documented {latency: 5, interval: 1, unit: !assumed add}
  vlogic: !documented {latency: !measured 6, interval: 1, unit: !assumed move}
  vnot: !documented {latency: !assumed 6, interval: 1, unit: !assumed move}
  vshift: !documented {latency: !assumed 6, interval: 1, unit: !assumed move}
  vshifts: !documented {latency: !measured 6, interval: 1, unit: !assumed move}
  vcmp: !documented {latency: !measured 6, interval: 1, unit: !assumed add}
  vci: !measured {latency: 7, interval: 2, unit: add}
  # The lnexp unit
  vexp: !documented {latency: 16, interval: 4, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vexp_f16: !documented {latency: 21, interval: 8, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vln: !documented {latency: 18, interval: 4, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vln_f16: !documented {latency: 23, interval: 8, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vsqrt: !documented {latency: 17, interval: 4, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vsqrt_f16: !documented {latency: 22, interval: 8, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vdiv: !documented {latency: 17, interval: 4, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vdiv_f16: !documented {latency: 22, interval: 8, unit: !fitted lnexp, slow_result: !measured true, slow_operands: !measured true}
  vexpdif: !measured {latency: 18, interval: 4, unit: !assumed lnexp, slow_result: true, slow_operands: !assumed true}
  vexpdif_f16: !measured {latency: 19, interval: 4, unit: !assumed lnexp, slow_result: true, slow_operands: !assumed true}
  # Sequences that the vendor's compiler or library composes. Steps are counted in its source, where that is public.
  vlog: !assumed {latency: 23, interval: 4, unit: lnexp, slow_operands: true}
  vlog_f16: !assumed {latency: 28, interval: 8, unit: lnexp, slow_operands: true}
  vln_denormal: !assumed {latency: 33, interval: 4, unit: lnexp, slow_operands: true}
  vsqrt_denormal: !assumed {latency: 32, interval: 4, unit: lnexp, slow_operands: true}
  vexp_denormal: !assumed {latency: 20, interval: 4, unit: lnexp, slow_operands: true, steps: 3}
  vdiv_int: !fitted {latency: 8, interval: 2, unit: multiply, steps: 46, chains: 2}
  vdiv_b64: !fitted {latency: 10, interval: 2, unit: multiply, steps: !documented 146, chains: 2}
  vdiv_paired: !fitted {latency: 10, interval: 2, unit: multiply, steps: !documented 70, chains: 2}
  vmod: !assumed {latency: 8, interval: 2, unit: multiply, steps: 52, chains: 2}
  vmod_b64: !assumed {latency: 10, interval: 2, unit: multiply, steps: 160, chains: 2}
  vdiv_exact: !assumed {latency: 7, interval: 1, unit: add, steps: !documented 39, chains: 3}
  vdiv_denormal: !assumed {latency: 7, interval: 1, unit: add, steps: 99, chains: 3}
  vdiv_complex: !assumed {latency: 8, interval: 1, unit: multiply, steps: !documented 43, chains: 2}
  emulated: !assumed {latency: 40, interval: 12, unit: multiply}
  # Casts: between f32 and 16-bit floats, between integers, with 8- and 4-bit floats or i4, and all others
  vcvt_float: !measured {latency: 7, interval: 1, unit: add}
  vcvt_integer: !measured {latency: 7, interval: 2, unit: convert}
  vcvt_narrow: !documented {latency: !assumed 8, interval: 2, unit: !assumed convert}
  vcvt_mixed: !measured {latency: 8, interval: 2, unit: convert}
  vtrc: !documented {latency: !fitted 8, interval: 2, unit: !assumed convert}
  # Reductions
  vcadd: !measured {latency: 22, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !fitted 3}
  vcadd_f16: !measured {latency: 24, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !fitted 4}
  vcadd_int: !measured {latency: 16, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 3}
  vcgadd: !measured {latency: 16, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 3}
  vcgadd_f16: !measured {latency: 18, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 4}
  vcgadd_int: !measured {latency: 13, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 3}
  vcmax: !measured {latency: 16, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !measured 3}
  vcmax_b16: !measured {latency: 17, interval: 2, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 4}
  vcgmax: !measured {latency: 13, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 3}
  vcgmax_b16: !measured {latency: 14, interval: 2, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 4}
  vcpadd: !measured {latency: 12, interval: 1, unit: !assumed reduce, single_issue: true, slow_result: true, slow_operands: !fitted true, adder_cycles: !assumed 3}
  vhistogram: !measured {latency: 15, interval: 4, unit: !assumed reduce, single_issue: true, slow_result: !assumed true}
  # Moves
  vmov: !measured {latency: 6, interval: 1, unit: move}
  vsel: !measured {latency: 6, interval: 1, unit: !assumed move}
  vbr: !measured {latency: 6, interval: 1, unit: !fitted add}
  vdups: !measured {latency: 6, interval: 1, unit: !fitted move}
  vdup: !measured {latency: 11, interval: 1, unit: !assumed permute, single_issue: true, slow_result: true, slow_operands: true}
  vintlv: !measured {latency: 11, interval: 2, unit: !assumed permute, single_issue: true, slow_result: true, slow_operands: !assumed true}
  vpack: !measured {latency: 11, interval: 1, unit: !assumed permute, single_issue: true, slow_result: true, slow_operands: true}
  vsqz: !documented {latency: !fitted 18, interval: 5, unit: !assumed permute, single_issue: true, slow_result: !assumed true}
  vusqz: !documented {latency: !assumed 16, interval: 4, unit: !assumed permute, single_issue: true, slow_result: !assumed true}
  vselr: !documented {latency: !assumed 14, interval: 4, unit: !assumed permute, single_issue: true, slow_result: !assumed true}
  # Masks
  pset: !measured {latency: 6, interval: 1, unit: !assumed move}
  plt: !measured {latency: 6, interval: 2, unit: !fitted move}
  pnot: !measured {latency: 6, interval: 1, unit: !assumed move}
  plogic: !measured {latency: 7, interval: !fitted 2, unit: !assumed move}
  ppack: !documented {latency: !fitted 11, interval: 1, unit: !assumed permute, single_issue: true}
  punpack: !documented {latency: !assumed 11, interval: 1, unit: !assumed permute, single_issue: true}
  pintlv: !documented {latency: !assumed 11, interval: 1, unit: !assumed permute, single_issue: true}
  movvp: !measured {latency: 16, interval: 4, unit: !assumed permute, single_issue: true}
  # Loads and stores
  vlds: !documented {latency: 9, interval: 1, unit: memory}
  vldsx2: !documented {latency: 9, interval: !fitted 2, unit: memory, single_issue: true}
  plds: !measured {latency: 9, interval: 1, unit: memory}
  vsldb: !documented {latency: 9, interval: !fitted 1, unit: memory, single_issue: true}
  vgather: !documented {latency: 27, interval: 2, unit: memory, single_issue: true}
  vgatherb: !documented {latency: 21, interval: 2, unit: memory, single_issue: true}
  vsts: !measured {latency: 9, interval: 1, unit: memory}
  vsts_narrow: !measured {latency: 13, interval: !assumed 1, unit: memory}
  vstsx2: !measured {latency: 11, interval: !assumed 2, unit: memory}
  vsstb: !measured {latency: 10, interval: 1, unit: memory}
  vscatter: !documented {latency: 17, interval: 2, unit: memory}
  psts: !measured {latency: 9, interval: 1, unit: memory}
  pstu: !measured {latency: 9, interval: 1, unit: memory}
  # From UB to UB: the interval is for each 256 bytes written
  ub_copy: !assumed {latency: 30, interval: 1, unit: memory}
  vbitsort: !assumed {latency: 40, interval: 16, unit: memory}
  vmrgsort: !assumed {latency: 40, interval: 32, unit: memory}
