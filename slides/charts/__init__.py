"""Charts and tables made of a report's tables. Every value is copied by code."""
