# The 72-core part as the vendor's simulator times it, where that differs from silicon. Its logs show no L2 hits,
# slower copies, and code and arguments that come from memory.
extends: ascend950-72core
chip: !measured {start_cycles: 496, argument_cycles: 400, dispatch_cycles: !assumed 0}
vector: !measured {fetch_cycles: 480}
dma:
  in: !fitted {bytes_per_cycle: 29, latency: 400}
  out: !fitted {bytes_per_cycle: 94, latency: 656}
memory: !fitted {latency: 0}
