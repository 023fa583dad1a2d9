"""What a table's features are: genes, cycles, terms or layers; and lists and prices of them."""
