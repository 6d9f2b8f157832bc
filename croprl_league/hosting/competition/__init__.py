"""What games count for: seasons, the ladder's ratings, and final rounds."""
