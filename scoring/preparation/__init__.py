"""From one labelled table to the files of a competition, and the checks that keep the answers out of them."""
