"""The static site: its builder, and the presenters' second host, which runs in a web worker."""
