"""The rules that a step may cite, each written once as rewrites and instances."""
