"""What a search leaves behind, and each of its steps as numbers and as a sentence."""
