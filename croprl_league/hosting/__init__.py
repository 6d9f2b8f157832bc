"""A league that teams submit to: its database, its ladder and its seasons. The site and the commands sit on this."""
