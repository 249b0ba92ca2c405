"""A folder of notes as a whole: its settings, its files, its baseline and its cached results.

Importing these modules loads no parser or solver, so a run that the cache answers is quick.
"""
