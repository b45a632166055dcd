"""The page's routes and socket."""
