"""Fork servers and their cells, from which bots' processes start on Linux."""
