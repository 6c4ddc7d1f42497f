"""Reasons to trust or doubt a model choice. The test of fit, which always runs, is in `choice`."""
