"""The `eigentree` command: one module per subcommand, each a thin wrapper on the library."""
