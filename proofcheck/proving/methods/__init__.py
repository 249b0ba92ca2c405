"""The general methods, which combine the rules to prove a goal."""
