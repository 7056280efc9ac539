"""From clips to a finished episode: levelling, encoding, tags and transcript."""
