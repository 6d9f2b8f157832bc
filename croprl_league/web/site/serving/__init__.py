"""What a request passes on its way to a route: the server, the checks on who sent it, and the line for uploads."""
