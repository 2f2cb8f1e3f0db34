version: 1
command: op silu --input rand:f16[300]
