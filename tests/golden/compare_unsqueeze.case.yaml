version: 1
command: run ../../kernels/compare_unsqueeze.pto --arg rand:f32[64] --arg 0.0 --arg zero:i32[64] --arg zero:i32[64]
