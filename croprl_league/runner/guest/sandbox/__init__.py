"""Confines the fork server and each bot, and explains to a bot what it was refused. Linux only."""
