"""The REPL: a session whose entries are typed at a terminal, or sent down a pipe."""
