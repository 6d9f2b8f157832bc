"""Who plays whom: fixed schedules, balanced tables, and the ladder's next table."""
