"""What each view holds and does: a message in, state out. A host carries both."""
