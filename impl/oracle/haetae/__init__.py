"""HAETAE v1.0 and v2.0, in exact integers."""
