"""USARSim's stages."""
