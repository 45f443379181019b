"""Pictures as placed shapes, which need no drawing library."""
