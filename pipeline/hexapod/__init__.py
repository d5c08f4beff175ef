"""The hexapod's stages."""
