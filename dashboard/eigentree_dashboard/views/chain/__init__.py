"""The Chain view: a spanning tree that changes as you watch."""
