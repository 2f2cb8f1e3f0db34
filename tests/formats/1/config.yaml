version: 1
chip:
  cores: 64
  clock_mhz: 1650
  start_cycles: 496
  next_block_cycles: 100
  argument_cycles: 400
  sync_all_cycles: 450
  missing_types: []
  missing_instructions: []
scalar:
  instruction_cycles: 1
  queue_depth: 32
  flag_cycles: 1
  ub_access_cycles: 9
  cache_hit_cycles: 4
  cache_miss_cycles: 447
  cache_lines: 512
  cache_line_bytes: 64
vector:
  registers: 32
  mask_registers: 8
  physical_registers: 68
  physical_masks: 32
  release_cycles: 9
  start_cycles: 19
  drain_cycles: 12
  overlap_cycles: 20
  fetch_cycles: 480
  dispatch_width: 5
  compute_delay: 3
  access_delay: 2
  post_update_cycles: 1
  scalar_cycles: 1
  loop_depth: 4
  loop_setup_cycles: 3
  loop_restart_cycles: 7
  outer_loop_cycles: 4
  software_loop_cycles: 4
  shared_queue: 64
  port_queue: 26
  port_lead: 3
  load_queue: 24
  ports: 2
  in_flight: 8
  switch_cycles: 1
  forward_minimum: 2
  forward_lead: 4
  slow_forward_lead: 3
  store_lead: 2
  load_lead: 3
  load_store_lead: 1
  barrier_queue_cycles: 3
  barrier_retire_cycles: 2
  store_barrier:
    release: 18
    resume: 4
    gap: 1
  load_barrier:
    release: 7
    resume: 1
    gap: 2
ub:
  bytes: 262144
  reserved_bytes: 8192
  stack_bytes: 6144
  ports: 2
  write_ports: 1
  store_delay: 4
  store_conflicts: false
  bank_groups: 8
  banks_per_group: 2
  sub_banks: 4
dma:
  command_cycles: 39
  burst_cycles: 8.8
  chunk_bytes: 8192
  in:
    bytes_per_cycle: 64
    latency: 540
    first_use_cycles: 450
  out:
    bytes_per_cycle: 128
    latency: 252
    first_use_cycles: 450
memory:
  read_gbps: 1630
  write_gbps: 1150
  l2_gbps: 5200
  loaded_latency: 1300
  load_window: 4000
  l2_mib: 112
  l2_line_bytes: 128
timing:
  emulated: {latency: 40, interval: 12, unit: multiply}
  movvp: {latency: 16, interval: 4, unit: permute, single_issue: true}
  pintlv: {latency: 11, interval: 1, unit: permute, single_issue: true}
  plds: {latency: 9, interval: 1, unit: memory}
  plogic: {latency: 7, interval: 2, unit: move}
  plt: {latency: 6, interval: 2, unit: add}
  pnot: {latency: 6, interval: 1, unit: move}
  ppack: {latency: 11, interval: 1, unit: permute, single_issue: true}
  pset: {latency: 6, interval: 1, unit: move}
  psts: {latency: 9, interval: 1, unit: memory}
  pstu: {latency: 9, interval: 1, unit: memory}
  punpack: {latency: 11, interval: 1, unit: permute, single_issue: true}
  ub_copy: {latency: 30, interval: 1, unit: memory}
  vabs: {latency: 5, interval: 1, unit: add, slow_operands: true}
  vabs_int: {latency: 7, interval: 2, unit: add}
  vabsdif: {latency: 7, interval: 1, unit: add}
  vadd: {latency: 7, interval: 1, unit: add}
  vadd_int: {latency: 7, interval: 2, unit: add}
  vaddc: {latency: 7, interval: 2, unit: add}
  vadds: {latency: 7, interval: 1, unit: add}
  vadds_int: {latency: 7, interval: 2, unit: add}
  vaxpy: {latency: 9, interval: 1, unit: multiply}
  vbitsort: {latency: 40, interval: 16, unit: memory}
  vbr: {latency: 6, interval: 1, unit: move}
  vcadd: {latency: 22, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcadd_f16: {latency: 24, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcadd_int: {latency: 16, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcgadd: {latency: 16, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcgadd_f16: {latency: 18, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcgadd_int: {latency: 13, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcgmax: {latency: 13, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcgmax_b16: {latency: 14, interval: 2, unit: reduce, single_issue: true, slow_result: true}
  vci: {latency: 7, interval: 2, unit: add}
  vcmax: {latency: 16, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcmax_b16: {latency: 17, interval: 2, unit: reduce, single_issue: true, slow_result: true}
  vcmp: {latency: 6, interval: 1, unit: add}
  vcpadd: {latency: 12, interval: 1, unit: reduce, single_issue: true, slow_result: true}
  vcvt_float: {latency: 7, interval: 1, unit: convert}
  vcvt_integer: {latency: 7, interval: 2, unit: convert}
  vcvt_mixed: {latency: 8, interval: 2, unit: convert}
  vcvt_narrow: {latency: 8, interval: 2, unit: convert}
  vdiv: {latency: 17, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vdiv_f16: {latency: 22, interval: 8, unit: lnexp, slow_result: true, slow_operands: true}
  vdup: {latency: 11, interval: 1, unit: permute, single_issue: true, slow_result: true}
  vexp: {latency: 16, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vexp_f16: {latency: 21, interval: 8, unit: lnexp, slow_result: true, slow_operands: true}
  vexpdif: {latency: 18, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vexpdif_f16: {latency: 19, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vgather: {latency: 27, interval: 2, unit: memory, single_issue: true}
  vgatherb: {latency: 21, interval: 2, unit: memory, single_issue: true}
  vhistogram: {latency: 15, interval: 4, unit: reduce, single_issue: true, slow_result: true}
  vintlv: {latency: 11, interval: 2, unit: permute, single_issue: true, slow_result: true}
  vlds: {latency: 9, interval: 1, unit: memory}
  vldsx2: {latency: 9, interval: 1, unit: memory, single_issue: true}
  vln: {latency: 18, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vln_f16: {latency: 23, interval: 8, unit: lnexp, slow_result: true, slow_operands: true}
  vlog: {latency: 23, interval: 4, unit: lnexp, slow_operands: true}
  vlog_f16: {latency: 28, interval: 8, unit: lnexp, slow_operands: true}
  vlogic: {latency: 6, interval: 1, unit: move}
  vlrelu: {latency: 5, interval: 1, unit: multiply}
  vmadd: {latency: 9, interval: 1, unit: multiply}
  vmax: {latency: 6, interval: 1, unit: add}
  vmin: {latency: 6, interval: 1, unit: add}
  vmov: {latency: 6, interval: 1, unit: move}
  vmrgsort: {latency: 40, interval: 32, unit: memory}
  vmul: {latency: 8, interval: 1, unit: multiply}
  vmul_int: {latency: 8, interval: 2, unit: multiply}
  vmula: {latency: 9, interval: 1, unit: multiply}
  vmula_int: {latency: 9, interval: 2, unit: multiply}
  vmull: {latency: 8, interval: 2, unit: multiply, slow_result: true}
  vmuls: {latency: 8, interval: 1, unit: multiply}
  vmuls_int: {latency: 8, interval: 2, unit: multiply}
  vmulscvt: {latency: 8, interval: 1, unit: multiply}
  vneg: {latency: 7, interval: 2, unit: add}
  vnot: {latency: 6, interval: 1, unit: move}
  vpack: {latency: 11, interval: 1, unit: permute, single_issue: true, slow_result: true}
  vprelu: {latency: 8, interval: 1, unit: multiply}
  vrelu: {latency: 5, interval: 1, unit: add}
  vscatter: {latency: 17, interval: 2, unit: memory}
  vsel: {latency: 6, interval: 1, unit: move}
  vselr: {latency: 14, interval: 4, unit: permute, single_issue: true, slow_result: true}
  vshift: {latency: 6, interval: 1, unit: move}
  vshifts: {latency: 6, interval: 1, unit: move}
  vsldb: {latency: 9, interval: 2, unit: memory, single_issue: true}
  vsqrt: {latency: 17, interval: 4, unit: lnexp, slow_result: true, slow_operands: true}
  vsqrt_f16: {latency: 22, interval: 8, unit: lnexp, slow_result: true, slow_operands: true}
  vsqz: {latency: 18, interval: 5, unit: permute, single_issue: true, slow_result: true}
  vsstb: {latency: 10, interval: 2, unit: memory}
  vsts: {latency: 9, interval: 1, unit: memory}
  vsts_narrow: {latency: 13, interval: 1, unit: memory}
  vstsx2: {latency: 11, interval: 2, unit: memory}
  vsub: {latency: 7, interval: 1, unit: add}
  vsub_int: {latency: 7, interval: 2, unit: add}
  vtrc: {latency: 8, interval: 2, unit: convert}
  vusqz: {latency: 16, interval: 4, unit: permute, single_issue: true, slow_result: true}
