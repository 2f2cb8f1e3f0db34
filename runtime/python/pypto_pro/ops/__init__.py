"""The calls of the language, which register themselves as these modules are imported."""

from . import (  # noqa: F401
    comparisons,
    conversions,
    copies,
    debugging,
    declarations,
    elementwise,
    expansions,
    indexed,
    moves,
    other_units,
    reductions,
    scalar_calls,
    sorting,
    system,
    vf_arithmetic,
    vf_memory,
    vf_rearrange,
)
