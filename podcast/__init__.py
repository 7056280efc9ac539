"""The podcast graph: Report to Script to clips to MP3."""
