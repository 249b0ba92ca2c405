"""From text to typed statements: parsing, names, types and scopes."""
