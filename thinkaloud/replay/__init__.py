"""Recording a run, and showing it again: in a terminal, on a page, or by running it anew."""
