"""What each view holds and does: a message in, state out, and no Jupyter."""
