"""SVG charts drawn on the server, in plain Python. They carry no script and no style attribute."""
