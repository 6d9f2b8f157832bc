"""A league as a team reaches it: by its site's URL, or by its folder on this machine."""
