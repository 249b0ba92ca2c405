"""Results as HTML: a page that stands alone, and the pieces that other pages are built from."""
