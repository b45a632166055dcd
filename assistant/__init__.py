"""The companion: its loop and everything the loop uses."""
