"""What stored games show: standings, diagnoses and exports."""
