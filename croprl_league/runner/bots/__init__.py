"""From what a user gives to a Bot, and from a Bot to files that its process can load."""
