"""Changes that the backend makes to a program before it lowers it, one to a module."""
