"""The slides graph: Report to Outline to PPTX."""
