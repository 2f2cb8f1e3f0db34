version: 1
command: run ../../kernels/add.pto --blocks 2 --arg rand:f32[300] --arg rand:f32[300] --arg zero:f32[300] --arg 300
