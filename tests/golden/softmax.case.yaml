version: 1
command: run ../../kernels/softmax.pto --arg rand:f32[2,100] --arg zero:f32[2,100] --arg 2 --arg 100
