"""The GoverPod hexapod in MuJoCo: simulating, identifying and tuning its tripod gait."""
