version: 1
include: [.]
sources: []
defines: {TILE: 2048, FAST: }
type: ScaledAdd
auto_sync: false
