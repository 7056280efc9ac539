"""Many reports in one command, on this machine or on a cluster."""
