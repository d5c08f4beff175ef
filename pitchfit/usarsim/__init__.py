"""USARSim's ball: its ini section, its calibration, and a stand-in server."""
