"""Internal: works out how to build someone else's implementation from its unchanged folder."""
