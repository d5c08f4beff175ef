"""The drive parameters behind a logged run."""

from pitchfit.hexapod.identification.drive import HeldOut, IdentifiedDrive, identify_drive

__all__ = ["HeldOut", "IdentifiedDrive", "identify_drive"]
