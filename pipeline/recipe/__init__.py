"""The stages of recipe/dvc.yaml."""
