"""The Eigentree dashboard: state and views. All computing is left to the library."""
