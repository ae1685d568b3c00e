"""Hand-ins from a learning management system, and grade sheets back to it."""
