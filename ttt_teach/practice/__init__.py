"""Problems to solve by hand: making them, marking them, and printing them."""
