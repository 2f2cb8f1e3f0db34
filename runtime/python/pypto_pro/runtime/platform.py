"""The chip of the simulator's config."""

from dataclasses import dataclass

from aivsim._sessions import current_session


@dataclass(frozen=True)
class PlatformInfo:
    core_num: int
    cube_core_num: int
    vector_core_num: int
    soc_version: str = "DAV_3510"
    arch: str = "a5"


def get_platform_info(force_refresh: bool = False) -> PlatformInfo:
    cores = current_session().cores
    # Two vector cores and a cube make an AI Core.
    return PlatformInfo(max(cores // 2, 1), max(cores // 2, 1), cores)
