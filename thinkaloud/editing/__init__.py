"""What an editor needs, with no protocol: layout, colours, diagnostics, names and their uses."""
