"""Times Fireline beside other engines on the same files, and checks that they agree."""
