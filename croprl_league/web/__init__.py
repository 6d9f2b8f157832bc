"""Pages: a run's report, and the league site."""
