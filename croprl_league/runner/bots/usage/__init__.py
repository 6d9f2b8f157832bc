"""Works out, without running it, which files a bot uses."""
