"""The site's pages and its JSON API, one blueprint in each file."""
