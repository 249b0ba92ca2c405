"""Entropy and mutual information of discrete variables, in nats."""
