"""What a league shows, as plain JSON for the site, its API and the command line."""
