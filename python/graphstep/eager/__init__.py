"""Traced functions and gradient tapes."""
