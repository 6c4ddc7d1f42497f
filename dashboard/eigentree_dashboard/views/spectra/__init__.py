"""The Spectra view: two graphs, their spectra, and where their loss comes from."""
