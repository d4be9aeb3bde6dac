"""What runs inside a site under measurement: the bare views, the count of queries and the seeding."""
