def pytest_collectstart(collector):
    # A picture's bytes vary with matplotlib and Graphviz. Its text/plain is compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", "image/svg+xml")
