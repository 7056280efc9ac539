"""Turn a report, or a question, into a two-host podcast and an editable deck."""
