"""One life's record and memory together: the loop's way to them, and the owner's."""
