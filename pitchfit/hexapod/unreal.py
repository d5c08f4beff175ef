"""A config as it is typed into Unreal's editor."""

from pitchfit.agent.hexapod import HexapodConfig


def unreal_rows(config: HexapodConfig) -> list[tuple[str, str]]:
    return [(name, str(value)) for name, value in config.for_unreal().items()]


def unreal_text(config: HexapodConfig) -> str:
    return "".join(f"{name:<26}{value}\n" for name, value in unreal_rows(config))
