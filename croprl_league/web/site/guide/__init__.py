"""What the Rules page gives a team that is starting out."""
