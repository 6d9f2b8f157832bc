"""The environments: batch, Gymnasium and PettingZoo."""
