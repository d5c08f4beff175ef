"""What the stages and the commands share: parameters, gates, MLflow, `init` and the runner."""
