"""CropRL as bots meet it: actions in, observations out, on the simulator."""
