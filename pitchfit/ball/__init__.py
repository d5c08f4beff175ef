"""The ball: episodes, a ladder of models, fitting, prediction and tracking."""
