# Ascend 950 with 72 vector cores (the 959x and 95Ax parts).
extends: ascend950-64core
chip: !documented {cores: 72, clock_mhz: 1800}
