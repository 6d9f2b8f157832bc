"""The code that runs on the bot's side. Every game forks it, so it imports little: never numpy, numba or Kaggle."""
