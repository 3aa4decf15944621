"""The functions that scripts call, a module for each subject."""
