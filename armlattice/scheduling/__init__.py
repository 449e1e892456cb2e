"""Internal: has SLOTHY reschedule the marked parts of an assembly file."""
