"""The best bot that a search can make from a champion and a bag of tricks."""
