version: 1
command: run ../../kernels/unsqueeze.pto --arg zero:i32[64]
