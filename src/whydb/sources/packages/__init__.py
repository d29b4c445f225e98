"""What a repository offers to others, and what it takes from them."""
