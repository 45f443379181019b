"""The worked solution of a search, as text and as Markdown."""
