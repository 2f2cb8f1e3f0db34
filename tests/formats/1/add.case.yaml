version: 1
command: run add.pto --config config.yaml --blocks 2 --arg rand:f32[300] --arg rand:f32[300] --arg zero:f32[300] --arg 300
tolerance: 1000%
