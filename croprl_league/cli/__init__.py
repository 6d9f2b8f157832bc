"""The `croprl` command: parse, call, print. Modules import what is heavy only when their command runs."""
