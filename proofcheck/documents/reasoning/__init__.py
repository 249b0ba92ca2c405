"""What a document has stated so far, and the verdict on a relation in the light of it."""
