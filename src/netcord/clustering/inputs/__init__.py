"""What is clustered: attributes measured from matches, or tables that a user brings."""
