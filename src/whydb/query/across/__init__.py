"""What crosses from one repository into another."""
