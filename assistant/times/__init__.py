"""Times and lengths of time, from the words in which people say them."""
