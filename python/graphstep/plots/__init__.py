"""The everyday part of matplotlib."""
