"""Turns Python control flow over tensors into graph control flow."""
