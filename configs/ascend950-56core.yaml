# Ascend 950 with 56 vector cores (the 957x parts).
extends: ascend950-64core
chip: !documented {cores: 56}
