"""The two script writers, behind one interface."""
