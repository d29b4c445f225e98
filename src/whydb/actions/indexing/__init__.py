"""`index`: update the index on request."""
