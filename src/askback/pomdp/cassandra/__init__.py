"""Anthony Cassandra's `.pomdp` file format."""
